import test from "ava";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");
const store = { snapshot: () => rows(9) };

test("cart", (t) => {
  // want: oversize "6 lines" pooled key="cart > Snapshot 1" runner=ava
  t.snapshot(rows(6));
  t.truthy(store.snapshot()); // Only a namesake.
});
