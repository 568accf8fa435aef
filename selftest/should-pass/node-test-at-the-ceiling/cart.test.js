import test from "node:test";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");
const store = { snapshot: () => rows(9) };

test("cart", (t) => {
  // want: ok pooled key="cart 1" lines=5 runner=node:test
  t.assert.snapshot(rows(5), { serializers: [String] });
  t.assert.ok(store.snapshot()); // Only a namesake.
});
