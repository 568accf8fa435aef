"""Find a runner's config files, and fold them without running them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.frameworks.javascript.runner import JavaScriptRunner
from snapsize.model.recording import Location
from snapsize.resolve import members, paths
from snapsize.resolve.calls import Invocation
from snapsize.resolve.evaluator import Evaluator
from snapsize.resolve.host import Host
from snapsize.resolve.javascript.imports import SUFFIXES, file_at
from snapsize.resolve.javascript.language import JAVASCRIPT
from snapsize.resolve.javascript.manifests import MANIFEST, read_json, table
from snapsize.resolve.modules import Module, json_value
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import UNKNOWN, Builtin, Closure, Entries, Items, Lazy, options
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.store import Watched

_CONFIG_FLAG = r"""(?:--config[= ]|-c )\s*['"]?([^\s'"]+)"""


class _ConfigHost(Host):
    def __init__(self, runner: JavaScriptRunner) -> None:
        self._runner = runner
        self.packages = {name.rpartition(".")[0] for name in runner.fold}

    def external(self, name: str, scope: Scope, at: int) -> object | None:
        fold = self._runner.fold.get(name)
        return Builtin(fold) if fold else None

    def unfollowed_result(self, call: Invocation) -> object:
        """An installed function that is given options is taken to add to them."""
        given = call.value(0)
        return Entries(given.entries.copy(), UNKNOWN) if isinstance(given, Entries) else UNKNOWN


class Config:
    """One config file. Whatever cannot be folded reads as unknown."""

    def __init__(self, files: Watched, runner: JavaScriptRunner, path: str) -> None:
        self.files = files
        self.path = path
        self.folder = paths.absolute(paths.folder_of(path))
        self.ev = Evaluator(files, JAVASCRIPT, _ConfigHost(runner), {}, lambda: self.folder)
        self._call: Invocation | None = None
        self.value: object = UNKNOWN
        if path.endswith(SUFFIXES):
            exported = self.exported(path)
            self.value = members.each(
                exported, lambda one: self.call(one, UNKNOWN) if isinstance(one, Closure) else one
            )
        else:
            data = read_json(files, path)
            self.value = json_value(
                table(data, runner.manifest_key) if paths.name_of(path) == MANIFEST else data
            )

    def exported(self, path: str) -> object:
        """A module's default export, or the module if it has none."""
        if path.endswith(".json"):
            return json_value(read_json(self.files, path))
        try:
            module = self.ev.loader.run(path)
        except Unreadable:
            return UNKNOWN
        if module.source.has_damage:
            return UNKNOWN
        self._call = Invocation(self.ev, module.scope, module.source.body, 0, [], written=False)
        if "default" in module.exports or module.common_exports is not None:
            return self.ev.member(module, "default", module.scope)
        return module

    def call(self, function: object, *arguments: object) -> object:
        return self._call.back(function, *arguments) if self._call else UNKNOWN

    def get(self, *names: str, within: object = None) -> object:
        """An option by its path of keys. `UNDEFINED` when it is surely not set."""
        return self.ev.force(self._raw(names, self.value if within is None else within))

    def _raw(self, names: Sequence[str], value: object) -> object:
        for name in names:
            owner = self.ev.force(value)
            if self._call is not None and isinstance(owner, Module):
                value = members.member(self.ev, owner, name, self._call.scope, 0)
            elif len(options(owner)) > 1:
                value = members.each(owner, lambda one, name=name: self.get(name, within=one))  # type: ignore[misc]
            elif isinstance(owner, Entries):
                value = owner.entries.get(name, owner.open or UNDEFINED)
            else:
                return UNDEFINED if owner in (UNDEFINED, None) else UNKNOWN
        return value

    def strings(self, *names: str, within: object = None) -> list[object] | None:
        """An option that is a string or a list of them, with `UNKNOWN` for any that are not known."""
        value = self.get(*names, within=within)
        if value is UNDEFINED:
            return None
        items = Items([value]) if isinstance(value, str) else members.iterate(self.ev, value)
        return [*map(self.ev.force, items.items), *([] if items.exact else [UNKNOWN])]

    def place(self, *names: str) -> Location:
        """Where an option is written."""
        value = self.ev.origin(self._raw(names, self.value))
        if isinstance(value, Lazy) and value.code and value.scope:
            return Location(value.scope.module.path, *value.scope.module.source.place(value.code.start))
        return place_of_key(self.files, self.path, names[-1])


def may_set(files: Watched, config: str, words: Sequence[str]) -> bool:
    """Whether a config names an option, or imports code that could. Any other is not worth parsing for it."""
    try:
        data = files.read(config, limits.SOURCE_BYTES)
    except Unreadable:
        return False
    imported = (JAVASCRIPT.locate(files, config, name) for name in JAVASCRIPT.specifiers(data))
    named = any(word.encode() in data for word in words)
    return named or any(path and path.endswith(SUFFIXES) for path in imported)


def place_of_key(files: Watched, path: str, key: str, after: str = "") -> Location:
    """Where a key stands in a JSON file, looking past another key first."""
    try:
        written = files.read(path, limits.SOURCE_BYTES).decode("utf-8-sig", errors="replace")
    except Unreadable:
        return Location(path)
    found = re.compile(rf'"{re.escape(key)}"\s*:').search(written, max(written.find(f'"{after}"'), 0))
    at = found.start() if found else 0
    return Location(path, written.count("\n", 0, at) + 1, at - written.rfind("\n", 0, at))


def commands(
    files: Watched, manifest: str, runner: JavaScriptRunner, key: str = "scripts"
) -> Iterator[tuple[str, str]]:
    """Each script that starts the runner, and the arguments that it gives."""
    for name, script in table(read_json(files, manifest), key).items():
        for command in re.split(r"[&|;]", script) if isinstance(script, str) else ():
            words = command.split()
            starts = (
                n
                for n, word in enumerate(words)
                if paths.name_of(word).removesuffix(".js") in runner.packages
                or " ".join(words[n : n + 2]) in runner.packages
            )
            if (start := next(starts, None)) is not None:
                yield name, " ".join(words[start + 1 :])


def configs_in(files: Watched, runner: JavaScriptRunner, folder: str) -> list[str]:
    """The config that the runner finds in a folder by itself, then any that a script there names."""

    def find(files: Watched) -> list[str]:
        manifest = paths.child(folder, MANIFEST)
        found = [path for name in runner.config_names if files.has(path := paths.child(folder, name))][:1]
        if files.has(manifest):
            own = read_json(files, manifest).get(runner.manifest_key)
            named = [
                path
                for _, given in commands(files, manifest, runner)
                for path in re.findall(_CONFIG_FLAG, given)
            ]
            found += [manifest] * isinstance(own, dict)
            found += filter(
                None, (file_at(files, folder, path) for path in [own, *named] if isinstance(path, str))
            )
        return list(dict.fromkeys(found))

    return files.shared(("configs", runner.name, folder), find)


def configs_above(files: Watched, runner: JavaScriptRunner, folder: str) -> list[str]:
    """Nearest first."""
    return files.shared(
        ("configs above", runner.name, folder),
        lambda files: (
            configs_in(files, runner, folder)
            + (configs_above(files, runner, paths.folder_of(folder)) if folder else [])
        ),
    )


def evidence_in(files: Watched, runner: JavaScriptRunner, folder: str) -> str | None:
    """What, in this very folder, shows that the runner is in use."""
    manifest = paths.child(folder, MANIFEST)
    for path in configs_in(files, runner, folder):
        if path == manifest or any(package in posixpath.basename(path) for package in runner.packages):
            return f"{path} configures it"
    if files.has(manifest):
        written = read_json(files, manifest)
        if any(
            name in table(written, key)
            for key in ("devDependencies", "dependencies")
            for name in runner.packages
        ):
            return f"{manifest} depends on it"
        if next(commands(files, manifest, runner), None):
            return f"a script in {manifest} starts it"
    return None


def any_matches(patterns: list[object], test: Callable[[str], bool | None]) -> bool | None:
    """True when one surely matches, False when surely none does."""
    verdicts = {test(pattern) if isinstance(pattern, str) else None for pattern in patterns}
    return True if True in verdicts else None if None in verdicts else False
