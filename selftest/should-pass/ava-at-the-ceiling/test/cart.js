import test from "ava";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");
const store = { snapshot: () => rows(9) };

test("cart", (t) => {
  // want: ok pooled key="cart > Snapshot 1" lines=5 runner=ava
  t.snapshot(rows(5));
  t.truthy(store.snapshot()); // Only a namesake.
});
