import { expect, test } from "vitest";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("comment", () => {
  // snapsize: allow 7 lines -- the whole help text is the contract
  expect(rows(7)).toMatchSnapshot(); // want: oversize "7 lines" status=allowed; no stale
});

test("triage", () => {
  expect(rows(8)).toMatchSnapshot(); // want: oversize "8 lines" status=fix-later
});

test("override", async () => {
  await expect(rows(9)).toMatchFileSnapshot("./compiled/page.txt"); // want: ok lines=9; no oversize
});
