import { test } from "vitest";
import { check, checkFile, checkTrimmed } from "../support/check.js";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("page", async () => {
  check(rows(2)); // want: ok key="page 1"
  checkTrimmed(rows(6)); // want: oversize "6 lines" key="page 2" column=3
});

test("golden", async () => {
  await checkFile(rows(7), "page"); // want: oversize "7 lines" path=test/golden/page.txt
});

test.each([2, 9])("%i rows", (count) => {
  check(rows(count)); // want: ok key="2 rows 1"; oversize "9 lines" key="9 rows 1"
});
