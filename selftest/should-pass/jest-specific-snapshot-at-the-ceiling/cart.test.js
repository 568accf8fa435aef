require("jest-specific-snapshot");

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("cart", () => {
  // want: ok pooled path=cart.shot key="cart 1" lines=5 runner=jest-specific-snapshot
  expect(rows(5)).toMatchSpecificSnapshot("./cart.shot");
});
