const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

Deno.test("cart", async (t) => {
  // want: ok pooled key="cart > rows 1" lines=5 runner=deno
  await t.step("rows", (step) => step.assertSnapshot(rows(5)));
});
