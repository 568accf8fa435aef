import { expect } from "vitest";

export function check(value) {
  expect(value).toMatchSnapshot();
}

export const checkTrimmed = (value) => check(value.trim());

export async function checkFile(value, name) {
  await expect(value).toMatchFileSnapshot(`./golden/${name}.txt`);
}
