import { expect, test } from "@playwright/test";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("cart", () => {
  // want: oversize "6 lines" file path=e2e/cart.spec.js-snapshots/cart-1-linux.txt runner=playwright
  expect(rows(6)).toMatchSnapshot();
});
