import { describe, expect, test } from "vitest";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

const refuse = (count) => () => {
  throw new Error(rows(count));
};

describe("cart", () => {
  test("pooled", () => {
    // An inline recording uses up a number, so the pooled ones are 2 and 3.
    expect(3).toMatchInlineSnapshot(`3`); // want: ok inline lines=1
    expect(rows(6)).toMatchSnapshot(); // want: oversize "6 lines, over the ceiling of 5" key="cart > pooled 2" column=21 runner=vitest
    expect(rows(5)).toMatchSnapshot(); // want: ok pooled key="cart > pooled 3" lines=5
  });

  test("bracket form", () => {
    expect(rows(7))["toMatchSnapshot"]("hint"); // want: oversize "7 lines" key="cart > bracket form > hint 1"
  });

  test("inline", () => {
    // want: oversize "6 lines, over the ceiling of 5" inline lines=6
    expect(rows(6)).toMatchInlineSnapshot(`
      "row 1
      row 2
      row 3
      row 4
      row 5
      row 6"
    `);
  });

  test("file", async () => {
    await expect(rows(8)).toMatchFileSnapshot("./out/cart.txt"); // want: oversize "8 lines" file path=out/cart.txt
  });

  test("errors", () => {
    expect(refuse(6)).toThrowErrorMatchingSnapshot(); // want: oversize "6 lines" pooled key="cart > errors 1"
    // want: oversize "7 lines" inline
    expect(refuse(7)).toThrowErrorMatchingInlineSnapshot(`
      [Error: row 1
      row 2
      row 3
      row 4
      row 5
      row 6
      row 7]
    `);
  });
});
