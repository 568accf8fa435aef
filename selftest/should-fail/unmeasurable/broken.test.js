import { expect, test } from "vitest";

test("half written", () => {
  expect(total(].toMatchSnapshot( // want: unmeasurable "parse"
