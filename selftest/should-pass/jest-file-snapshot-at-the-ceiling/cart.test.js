expect.extend({ toMatchFile: require("jest-file-snapshot").toMatchFile });

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("a cart", () => {
  // want: ok file path=__file_snapshots__/a-cart-0 lines=5 runner=jest-file-snapshot
  expect(rows(5)).toMatchFile();
});
