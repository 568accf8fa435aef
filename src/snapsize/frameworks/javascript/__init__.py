"""Suites, tests, `expect` and config files, as the JavaScript runners share them."""
