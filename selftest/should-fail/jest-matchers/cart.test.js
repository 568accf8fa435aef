const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

const refuse = (count) => () => {
  throw new Error(rows(count));
};

describe("cart", () => {
  test("pooled", () => {
    // An inline recording uses up a number, so the pooled ones are 2 and 3.
    expect(3).toMatchInlineSnapshot(`3`); // want: ok inline lines=1
    expect(rows(6)).toMatchSnapshot(); // want: oversize "6 lines, over the ceiling of 5" key="cart pooled 2" runner=jest
    expect(rows(5)).toMatchSnapshot(); // want: ok pooled key="cart pooled 3" lines=5
  });

  test("hint", () => {
    expect(rows(7)).toMatchSnapshot("wide"); // want: oversize "7 lines" key="cart hint: wide 1"
  });

  test("property matchers", () => {
    const order = { id: 1, a: 1, b: 2, c: 3 };
    // want: oversize "6 lines" inline
    expect(order).toMatchInlineSnapshot({ id: expect.any(Number) }, `
{
  "a": 1,
  "b": 2,
  "c": 3,
  "id": Any<Number>,
}
`);
  });

  test("errors", () => {
    expect(refuse(6)).toThrowErrorMatchingSnapshot(); // want: oversize "6 lines" pooled key="cart errors 1"
    // want: oversize "7 lines" inline
    expect(refuse(7)).toThrowErrorMatchingInlineSnapshot(`
"row 1
row 2
row 3
row 4
row 5
row 6
row 7"
`);
  });

  test.each([[1], [8]])("of %d", (count) => {
    expect(rows(count)).toMatchSnapshot(); // want: ok key="cart of 1 1"; oversize "8 lines" key="cart of 8 1"
  });
});
