import { expect, test } from "vitest";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("kept", () => {
  expect(rows(2)).toMatchSnapshot(); // want: ok key="kept 1"
});

test.skip("skipped", async () => {
  expect(rows(2)).toMatchSnapshot(); // want: no missing
  await expect(rows(2)).toMatchFileSnapshot("./absent.txt"); // want: no missing
});

test("in a branch", () => {
  if (process.env.FULL_REPORT) {
    expect(rows(2)).toMatchSnapshot(); // want: no missing
  }
});
