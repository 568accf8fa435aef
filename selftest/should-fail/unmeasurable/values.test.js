import { expect, test } from "vitest";
import { banner, placeFor, version } from "some-package";

test("interpolated", () => {
  expect(banner()).toMatchInlineSnapshot(`"version ${version}"`); // want: unmeasurable "depends on `version`"
});

test("unknown path", async () => {
  await expect(banner()).toMatchFileSnapshot(placeFor("banner")); // want: unmeasurable "placeFor"
});

test("outside the project", async () => {
  await expect(banner()).toMatchFileSnapshot("../banner.txt"); // want: unmeasurable "outside"
});
