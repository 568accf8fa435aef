expect.extend({ toMatchFile: require("jest-file-snapshot").toMatchFile });

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("a cart", () => {
  // want: oversize "6 lines" file path=__file_snapshots__/a-cart-0 runner=jest-file-snapshot
  expect(rows(6)).toMatchFile();
});
