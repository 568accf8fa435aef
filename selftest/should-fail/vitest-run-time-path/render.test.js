import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

for (const name of readdirSync("samples")) {
  test(name, async () => {
    const count = Number(readFileSync(`samples/${name}`, "utf8"));
    // want: unmeasurable "known only at run time"
    // want: oversize "6 lines" path=expected/long.in.out; oversize "9 lines" path=expected/longer.in.out
    await expect(rows(count)).toMatchFileSnapshot(`./expected/${name}.out`);
  });
}
