import { expect, test } from "vitest";
import { page } from "vitest/browser";

test("cart", async () => {
  document.body.innerHTML = `<ul>${"<li>row</li>".repeat(5)}</ul>`;
  // want: oversize "6 lines" pooled key="cart 1" runner=vitest-browser
  await expect.element(page.getByRole("list")).toMatchAriaSnapshot();
});
