import { expect, test } from "vitest";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("one long line", () => {
  expect("x".repeat(99)).toMatchSnapshot(); // want: oversize "101 bytes, over the ceiling of 100" lines=1
  expect("x".repeat(98)).toMatchSnapshot(); // want: ok lines=1
});

test("banned kind", async () => {
  await expect("x").toMatchFileSnapshot("./one.txt"); // want: oversize "ceiling of 0" file lines=1
});

test("grown past its comment", () => {
  // snapsize: allow 6 lines -- the whole table is the contract
  expect(rows(7)).toMatchSnapshot(); // want: oversize "7 lines"
});
