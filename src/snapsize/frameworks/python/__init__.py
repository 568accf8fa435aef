"""pytest and unittest, as far as the names of recordings depend on them."""
