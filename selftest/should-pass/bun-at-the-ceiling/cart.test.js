import { expect, test } from "bun:test";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("cart", () => {
  // want: ok pooled key="cart: all 1" lines=5 runner=bun
  expect(rows(5)).toMatchSnapshot("all");
});
