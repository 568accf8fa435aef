import { expect, test } from "vitest";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("kept", () => {
  expect(rows(2)).toMatchSnapshot(); // want: ok key="kept 1"
});

test("ignored by git", async () => {
  await expect(rows(2)).toMatchFileSnapshot("./build/report.txt"); // want: missing "ignore"
});

test("never recorded", async () => {
  expect(rows(2)).toMatchSnapshot(); // want: missing "never recorded 1"
  expect(rows(2)).toMatchInlineSnapshot(); // want: missing "has no value yet"
  await expect(rows(2)).toMatchFileSnapshot("./absent.txt"); // want: missing "absent.txt"
});
