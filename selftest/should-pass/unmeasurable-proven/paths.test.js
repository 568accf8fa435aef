import { join } from "node:path";
import { expect, test } from "vitest";
import { FOLDER } from "./places.js";

const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("constant", async () => {
  await expect(rows(1)).toMatchFileSnapshot(join(FOLDER, "joined.txt")); // want: ok path=out/joined.txt; no unmeasurable
});

for (const name of ["light", "dark"]) {
  test(name, async () => {
    // want: ok path=out/light.css; ok path=out/dark.css; no unmeasurable
    await expect(rows(2)).toMatchFileSnapshot(`${FOLDER}/${name}.css`);
  });
}

test("declared", async () => {
  const region = process.env.REGION || "north";
  // snapsize: reads ./regions/*.csv
  await expect(rows(3)).toMatchFileSnapshot(`./regions/${region}.csv`); // want: ok path=regions/north.csv; no unmeasurable
});
