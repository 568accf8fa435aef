import { describe, expect, test } from "vitest";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

describe("cart", () => {
  test("five lines pass", async () => {
    expect(rows(5)).toMatchSnapshot(); // want: ok pooled key="cart > five lines pass 1" lines=5 runner=vitest; no oversize
    // want: ok inline lines=5; no oversize
    expect(rows(5)).toMatchInlineSnapshot(`
      "row 1
      row 2
      row 3
      row 4
      row 5"
    `);
    await expect(rows(5)).toMatchFileSnapshot("./out/cart.txt"); // want: ok file lines=5; no oversize
  });

  test("a long pool of short entries passes", () => {
    expect(rows(4)).toMatchSnapshot(); // want: ok lines=4
    expect(rows(3)).toMatchSnapshot(); // want: ok lines=3
  });

  test("names in text are not assertions", () => {
    // expect(rows(9)).toMatchSnapshot();
    expect("expect(x).toMatchFileSnapshot('./out/unread.txt')").toBeTypeOf("string");
  });
});
