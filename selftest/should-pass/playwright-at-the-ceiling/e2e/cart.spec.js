import { expect, test } from "@playwright/test";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("cart", () => {
  // want: ok file path=e2e/cart.spec.js-snapshots/cart-1-linux.txt lines=5 runner=playwright
  expect(rows(5)).toMatchSnapshot();
});
