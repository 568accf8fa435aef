import { expect, test } from "vitest";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("shrunk", () => {
  // want: stale "allow"
  // snapsize: allow 9 lines -- the whole help text is the contract
  expect(rows(2)).toMatchSnapshot(); // want: ok lines=2
});

test("no reason", () => {
  // want: stale "reason"
  // snapsize: allow 9 lines
  expect(rows(9)).toMatchSnapshot(); // want: oversize "9 lines"
});
