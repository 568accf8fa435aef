import test from "node:test";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");
const store = { snapshot: () => rows(9) };

test("cart", (t) => {
  // want: oversize "6 lines" pooled key="cart 1" runner=node:test
  t.assert.snapshot(rows(6), { serializers: [String] });
  t.assert.ok(store.snapshot()); // Only a namesake.
});
