const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

describe("cart", () => {
  test("five lines pass", () => {
    expect(rows(5)).toMatchSnapshot(); // want: ok pooled key="cart five lines pass 1" lines=5 runner=jest; no oversize
    // want: ok inline lines=5; no oversize
    expect(rows(5)).toMatchInlineSnapshot(`
"row 1
row 2
row 3
row 4
row 5"
`);
  });

  test("names in text are not assertions", () => {
    /* expect(rows(9)).toMatchSnapshot(); */
    expect(`expect(x).toMatchSnapshot()`).toHaveLength(27);
  });
});
