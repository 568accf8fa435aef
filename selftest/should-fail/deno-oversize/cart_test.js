const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

Deno.test("cart", async (t) => {
  // want: oversize "6 lines" pooled key="cart > rows 1" runner=deno
  await t.step("rows", (step) => step.assertSnapshot(rows(6)));
});
