// One set of rules for the pages' scripts, which run in a browser, and for their tests.
import js from "@eslint/js";
import globals from "globals";

const asMarkup = "A name from a playbook must stay text: build nodes and set textContent.";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["apps/reports/src/pages/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: asMarkup,
        })),
      ],
    },
  },
  // Tests also pass functions to the browser to run.
  { files: ["apps/cli/tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
