const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("kept", () => {
  expect(rows(2)).toMatchSnapshot(); // want: ok key="kept 1"
});
