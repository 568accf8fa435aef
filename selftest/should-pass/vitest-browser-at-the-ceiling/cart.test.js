import { expect, test } from "vitest";
import { page } from "vitest/browser";

test("cart", async () => {
  document.body.innerHTML = `<ul>${"<li>row</li>".repeat(4)}</ul>`;
  // want: ok pooled key="cart 1" lines=5 runner=vitest-browser
  await expect.element(page.getByRole("list")).toMatchAriaSnapshot();
});
