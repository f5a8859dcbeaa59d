// One set of rules for the pages' scripts, which run in a browser, their tests and the VS Code extension.
import js from "@eslint/js";
import globals from "globals";

const asMarkup = "A name from a playbook must stay text: build nodes and set textContent.";

export default [
  { ignores: ["editors/vscode/dist"] },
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
  { files: ["apps/cli/{benches,tests}/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["wasm/*.js"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["editors/vscode/**/*.js"], languageOptions: { globals: globals.nodeBuiltin } },
];
