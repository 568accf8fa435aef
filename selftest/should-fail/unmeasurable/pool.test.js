import { expect, test } from "vitest";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("cut short", () => {
  expect(rows(3)).toMatchSnapshot(); // want: no missing
});
