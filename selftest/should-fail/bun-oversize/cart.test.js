import { expect, test } from "bun:test";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("cart", () => {
  // want: oversize "6 lines" pooled key="cart: all 1" runner=bun
  expect(rows(6)).toMatchSnapshot("all");
});
