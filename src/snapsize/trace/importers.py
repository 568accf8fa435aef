"""Find the files that import given ones, by searching for their names. Nothing is parsed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.frameworks.runner import Framework
from snapsize.resolve import paths
from snapsize.store import Store, Watched
from snapsize.trace.survey import light
from snapsize.tree.protocol import Tree

Import = tuple[str, str]


class Importers:
    def __init__(self, tree: Tree, store: Store, framework: Framework[Any], sources: Sequence[str]) -> None:
        self._tree = tree
        self._store = store
        self._framework = framework
        self._sources = sources
        self._found: dict[str, list[Import]] = {}

    def of(self, helpers: Sequence[str]) -> dict[str, list[Import]]:
        """For each helper, every file that imports it and the specifier that it writes."""
        if sought := {path: list[Import]() for path in helpers if path not in self._found}:
            tasks = sorted((path, sorted(words)) for path, words in self._candidates(list(sought)).items())
            results = self._store.each(self._tree, "imports", tasks, self._imports, list[Import], light)
            for (path, _), imported in zip(tasks, results, strict=True):
                for specifier, target in imported:
                    if target in sought and target != path and specifier not in self._framework.packages:
                        sought[target].append((path, specifier))
            self._found |= sought
        return {path: self._found[path] for path in helpers}

    def _candidates(self, helpers: list[str]) -> dict[str, set[str]]:
        """The files that may import one of the helpers, each with the words that suggest it."""
        tree, language = self._tree, self._framework.language
        listed = self._store.each(tree, "import words", helpers, language.import_words, list[str], light)
        words = sorted({word for each in listed for word in each})
        found = self._store.search(tree, self._sources, [word.encode() for word in words])
        candidates: dict[str, set[str]] = {}
        for word in words:
            for path in found[word.encode()]:
                candidates.setdefault(path, set()).add(word)
        # Files below a folder can import it without naming it.
        folders = [
            paths.folder_of(each)
            for each in helpers
            if paths.name_of(each).startswith(language.folder_module)
        ]
        below = {path for folder in folders for path in tree.under(folder)}
        return (
            {path: set() for path in below.intersection(self._sources)} | candidates if below else candidates
        )

    def _imports(self, files: Watched, task: tuple[str, list[str]]) -> list[Import]:
        path, words = task
        language = self._framework.language
        try:
            written = sorted(set(language.specifiers_near(files.read(path, limits.SOURCE_BYTES), words)))
        except Unreadable:
            return []
        # A word may take in some of the statement around the name.
        names = [word.strip("'\".").rpartition(" ")[2] for word in words]
        likely = [
            each for each in written if each.endswith((".", "./")) or any(name in each for name in names)
        ]
        return [(each, target) for each in likely if (target := language.locate(files, path, each))]
