// The control for every page's tests: a page that misbehaves must fail them.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "../support/browser.js";
import { scratch } from "../support/setpiece.js";

test("a page that logs an error, throws or needs another file fails", async (t) => {
  const file = join(scratch(t), "faulty.html");
  writeFileSync(file, `<img src="absent.png"><script>console.error("one"); throw Error("two")</script>`);
  let finish;
  await open({ after: (hook) => (finish = hook) }, file);
  await assert.rejects(finish, ({ actual }) =>
    [/^logged: one/, /^threw: Error: two/, /^asked for .*absent\.png/].every((fault) =>
      actual.some((seen) => fault.test(seen)),
    ),
  );
});
