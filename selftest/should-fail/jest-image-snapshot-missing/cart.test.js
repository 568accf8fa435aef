const { readFileSync } = require("node:fs");
const { toMatchImageSnapshot } = require("jest-image-snapshot");

expect.extend({ toMatchImageSnapshot });

test("cart", () => {
  // want: missing "cart-test-js-cart-1-snap.png" runner=jest-image-snapshot
  expect(readFileSync("pixel.png")).toMatchImageSnapshot();
});
