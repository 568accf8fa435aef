require("jest-specific-snapshot");

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("cart", () => {
  // want: oversize "6 lines" pooled path=cart.shot key="cart 1" runner=jest-specific-snapshot
  expect(rows(6)).toMatchSpecificSnapshot("./cart.shot");
});
