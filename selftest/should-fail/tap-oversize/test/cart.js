import t from "tap";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

t.test("cart", async (t) => {
  // want: oversize "6 lines" pooled key="test/cart.js > TAP > cart > rows 1" runner=tap
  t.matchSnapshot(rows(6), "rows");
});
