"""Find the runners of a language. Only a language that the tree holds is imported."""

import os
from functools import cache
from importlib import import_module
from typing import Any

from snapsize.frameworks.runner import Framework, Runner

SUFFIXES = {
    "javascript": (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts"),
    "python": (".py",),
}


@cache
def framework(language: str) -> Framework[Any]:
    folder = os.path.join(os.path.dirname(__file__), language)
    names = sorted(name[:-3] for name in os.listdir(folder) if name.endswith(".py") and name[0] != "_")
    runners = [import_module(f"{__package__}.{language}.{name}").RUNNER for name in names]
    made: Framework[Any] = import_module(f"snapsize.frameworks.{language}.framework").FRAMEWORK(runners)
    return made


def all_runners() -> list[Runner]:
    return [runner for language in SUFFIXES for runner in framework(language).runners]
