"""Load the files that evaluated code imports."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import msgspec

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.resolve.heat import EVERY_NAME, Heat
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import UNKNOWN, Entries, External, Items, is_hot
from snapsize.syntax.source import Source

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator
    from snapsize.resolve.language import Language
    from snapsize.store import Watched

_STEPS_PER_LOAD = 300


class Leads(msgspec.Struct, frozen=True, array_like=True):
    """Where heat starts in one file."""

    words: tuple[str, ...] = ()
    imports: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each module with wrappers, as the file writes it, and its hot names."""


NO_LEADS = Leads()


class Module:
    """One file as one evaluator sees it. Only the parse and the heat are shared, so runs cannot interfere."""

    __slots__ = ("common_exports", "exports", "path", "scope", "source", "stars")

    def __init__(self, path: str, heat: Heat, whole: bool) -> None:
        self.path = path
        self.source = heat.source
        self.scope = Scope(None, self, self.source.body, heat, whole, 0)
        self.exports: dict[str, object] = {}
        self.stars: list[str] = []
        self.common_exports: object = None
        """The one value that it exports as a whole, as `module.exports` does."""


def parsed(files: Watched, language: Language, path: str) -> Source | Unreadable:
    def parse(files: Watched) -> Source | Unreadable:
        try:
            return language.parse(path, files.read(path, limits.SOURCE_BYTES))
        except Unreadable as error:
            return error

    return files.shared(("parsed", path), parse)


def _first_heat(source: Source, leads: Leads) -> Heat:
    positions = {
        at
        for word in leads.words
        for at in source.occurrences(word)
        if source.use_at(at, len(word)) != "text"
    }
    for specifier, names in leads.imports:
        positions.update(source.import_positions(specifier, names))
    return Heat(source, sorted(positions), dict(leads.imports))


def json_value(data: object) -> object:
    if isinstance(data, dict):
        return Entries({key: json_value(value) for key, value in data.items()})
    return Items([json_value(item) for item in data]) if isinstance(data, list) else data


class Loader:
    def __init__(self, evaluator: Evaluator, leads: Mapping[str, Leads]) -> None:
        self._evaluator = evaluator
        self._leads = leads
        self.modules: dict[str, Module | None] = {}
        self.importing = 0
        self.first: Module | None = None
        """The file that the run is about."""

    def heat(self, path: str) -> Heat:
        """Raises Unreadable."""
        evaluator = self._evaluator
        source = parsed(evaluator.files, evaluator.language, path)
        if isinstance(source, Unreadable):
            raise source
        leads = self._leads.get(path, NO_LEADS)
        return evaluator.files.shared(("heat", path, leads), lambda files: _first_heat(source, leads))

    def run(self, path: str, whole: bool = False) -> Module:
        """Run a file's top level. Raises Unreadable."""
        module = self.modules[path] = Module(path, self.heat(path), whole)
        self.first = self.first or module
        self._evaluator.run_module(module)
        return module

    def load(self, path: str, whole: bool = False) -> Module | None:
        """As `run`, but once, and None for a file that cannot be read."""
        if path in self.modules:
            return self.modules[path]
        if path not in self._leads:
            self._evaluator.spend(_STEPS_PER_LOAD)
        self.importing += 1
        try:
            return self.run(path, whole)
        except Unreadable:
            self.modules[path] = None
            return None
        finally:
            self.importing -= 1

    def imported(self, specifier: str, scope: Scope, at: int, whole: bool = False) -> object:
        """A `Module`, a JSON file's data, or what stands for something outside the tree."""
        evaluator = self._evaluator
        language = evaluator.language
        path = None
        if specifier not in evaluator.host.packages:
            path = language.locate(evaluator.files, scope.module.path, specifier)
        if path is None:
            return language.outside(evaluator, specifier, scope, at)
        if not evaluator.host.opens(path):
            return External(specifier)
        if path not in self.modules and path not in self._leads and evaluator.budget.declines_load():
            return UNKNOWN
        if path.endswith(".json"):
            return self._json(path)
        evaluator.calls.append((scope.module, at, at, at))
        try:
            return self.load(path, whole) or External(specifier)
        finally:
            evaluator.calls.pop()

    def _json(self, path: str) -> object:
        try:
            data = self._evaluator.files.read(path, limits.SOURCE_BYTES)
            return json_value(msgspec.json.decode(data.decode("utf-8-sig")))
        except (Unreadable, ValueError, RecursionError):
            return UNKNOWN

    def export(self, module: Module, name: str, seen: tuple[Module, ...] = ()) -> object | None:
        """The possibly lazy value that a module defines under a name, or takes from a star import."""
        evaluator = self._evaluator
        if name in module.exports:
            return module.exports[name]
        if evaluator.language.variables_are_public and name in module.scope.variables:
            return evaluator.variable(name, module.scope)
        return self.from_stars(module, name, seen)

    def from_stars(self, module: Module, name: str, seen: tuple[Module, ...] = ()) -> object | None:
        if module in seen:
            return None
        latest_first = module.stars[::-1]
        hot_first = sorted(latest_first, key=lambda star: star not in module.scope.heat.hot_imports)
        for star in hot_first:
            other = self.imported(star, module.scope, 0)
            if isinstance(other, External):
                found = self._evaluator.host.external(f"{other.name}.{name}", module.scope, 0)
            else:
                found = self.export(other, name, (*seen, module)) if isinstance(other, Module) else None
            if found is not None:
                return found
        return None

    def hot_exports(self, module: Module) -> Sequence[str]:
        heat = module.scope.heat
        names = {name for name, value in module.exports.items() if is_hot(value)}
        if self._evaluator.language.variables_are_public:
            names |= {name for name, cell in module.scope.variables.items() if is_hot(cell.value)}
        for star in module.stars:
            names.update(heat.hot_imports.get(star, ()))
        whole = module.common_exports
        if is_hot(whole) or (isinstance(whole, Entries) and any(map(is_hot, whole.entries.values()))):
            names.add(EVERY_NAME)
        return sorted(names)
