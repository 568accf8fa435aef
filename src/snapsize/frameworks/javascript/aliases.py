"""Imports that a runner's config redirects."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from snapsize.frameworks.javascript.config import Config, configs_above
from snapsize.frameworks.javascript.runner import JavaScriptRunner
from snapsize.resolve import paths, regex
from snapsize.resolve.javascript.imports import file_at, is_test_name
from snapsize.resolve.javascript.language import JavaScript

if TYPE_CHECKING:
    from snapsize.store import Watched


class JavaScriptWithAliases(JavaScript):
    """An alias is a regular expression, and the absolute path that replaces what it matches, with `$1`."""

    def __init__(self, runners: Sequence[JavaScriptRunner]) -> None:
        self._runners = [runner for runner in runners if runner.aliases]

    def _aliases(self, files: Watched, folder: str) -> list[tuple[str, str]]:
        def of_config(files: Watched, runner: JavaScriptRunner, path: str) -> list[tuple[str, str]]:
            found = runner.aliases(Config(files, runner, path)) if runner.aliases else ()
            return [(pattern, target) for pattern, target in found if isinstance(target, str)]

        def collect(files: Watched) -> list[tuple[str, str]]:
            return [
                alias
                for runner in self._runners
                for path in configs_above(files, runner, folder)
                for alias in files.shared(
                    ("aliases", runner.name, path), partial(of_config, runner=runner, path=path)
                )
            ]

        return files.shared(("aliases above", folder), collect)

    def locate(self, files: Watched, importer: str, specifier: str) -> str | None:
        found = super().locate(files, importer, specifier)
        if found is not None or specifier.startswith((".", "node:")) or self.is_inert(specifier):
            return found
        aliases = self._aliases(files, paths.folder_of(importer))
        return next(filter(None, (_redirected(files, specifier, *alias) for alias in aliases)), None)

    def import_words(self, files: Watched, path: str) -> list[str]:
        words = super().import_words(files, path)
        if is_test_name(path):
            return words
        for pattern, target in self._aliases(files, paths.folder_of(path)):
            names = (re.sub(r"[\\^$]|\(.*", "", pattern), words[0].lstrip("/"))
            words += [name for name in names if name and _redirected(files, name, pattern, target) == path]
        return words


def _redirected(files: Watched, specifier: str, pattern: str, target: str) -> str | None:
    compiled = regex.harmless(pattern, specifier)
    match = compiled.search(specifier) if compiled else None
    if match is None:
        return None
    groups = ("", *match.groups(""))
    filled = re.sub(r"\$(\d)", lambda group: "".join(groups[int(group[1]) :][:1]), target)
    inside = paths.within_root(filled)
    return None if inside is None else file_at(files, "", inside)
