"""The settings, and the ceiling that they give each recording."""

import os
import posixpath
from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct, structs

from snapsize import tomlfile
from snapsize.errors import CannotMeasure
from snapsize.globs import PathPatterns
from snapsize.model.recording import Kind, Recording

SETTINGS_FILE = "snapsize.toml"
PYPROJECT = "pyproject.toml"

Level = Literal["error", "warning", "off"]
MatcherKind = Literal["file", "inline", "pooled"]
Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]

DEFAULT_LEVELS: dict[str, Level] = {
    "oversize": "error",
    "unmeasurable": "error",
    "missing": "error",
    "orphan": "warning",
    "stale": "error",
    "self-updating": "error",
    "silent-mint": "off",
}
_DEFAULT = "the default"


class Ceiling(Struct, frozen=True, gc=False):
    """None is no ceiling, and 0 bans the recording whatever its size."""

    lines: int | None
    bytes: int | None
    lines_from: str
    bytes_from: str


_NO_CEILING = Ceiling(None, None, _DEFAULT, _DEFAULT)


class Override(Struct, frozen=True, dict=True, rename="kebab", forbid_unknown_fields=True):
    paths: Annotated[tuple[str, ...], Meta(min_length=1)] | None = None
    kinds: Annotated[tuple[Kind, ...], Meta(min_length=1)] = ("pooled", "file", "inline")
    max_lines: Count | None = None
    max_bytes: Count | None = None

    @cached_property
    def _patterns(self) -> PathPatterns:
        return PathPatterns(self.paths or ())

    def covers(self, recording: Recording) -> bool:
        if recording.kind not in self.kinds:
            return False
        match = self._patterns.match
        return not self.paths or match(recording.path) or any(match(s.test_file) for s in recording.sites)


class _Written(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """The keys of a settings file."""

    max_lines: Count = 50
    max_bytes: Count = 8192
    exclude: tuple[str, ...] = ()
    recording_folders: tuple[str, ...] = ()
    """Normalised, from the project root; the root itself is the empty string."""
    rules: dict[str, Level] = {}
    matchers: dict[str, MatcherKind] = {}
    override: tuple[Override, ...] = ()


class Settings(_Written, frozen=True, dict=True):
    file: str = "the settings"
    lines_from: str = _DEFAULT
    bytes_from: str = _DEFAULT

    @cached_property
    def _excluded(self) -> PathPatterns:
        return PathPatterns(self.exclude)

    @cached_property
    def _text_ceiling(self) -> Ceiling:
        return Ceiling(self.max_lines, self.max_bytes, self.lines_from, self.bytes_from)

    def is_excluded(self, path: str) -> bool:
        return bool(self.exclude) and self._excluded.match(path)

    def severity(self, rule: str) -> Level:
        return self.rules.get(rule) or DEFAULT_LEVELS[rule]

    def ceiling(self, recording: Recording) -> Ceiling:
        binary = recording.kind == "binary"
        ceiling = _NO_CEILING if binary else self._text_ceiling
        for number, override in enumerate(self.override, 1):
            if override.covers(recording):
                source = f"override {number} in {self.file}"
                if override.max_lines is not None:
                    # A binary recording has no lines, so a line ceiling can only ban it or lift the ban.
                    lines = None if binary and override.max_lines else override.max_lines
                    ceiling = Ceiling(lines, ceiling.bytes, source, ceiling.bytes_from)
                if override.max_bytes is not None:
                    ceiling = Ceiling(ceiling.lines, override.max_bytes, ceiling.lines_from, source)
        return ceiling

    def with_options(self, max_lines: int | None, max_bytes: int | None) -> "Settings":
        """The command line replaces the top-level ceilings. Overrides still hold."""
        settings = self
        for option, value in (("--max-lines", max_lines), ("--max-bytes", max_bytes)):
            tomlfile.convert(value or 0, Count, option)
        if max_lines is not None:
            settings = structs.replace(settings, max_lines=max_lines, lines_from="--max-lines")
        if max_bytes is not None:
            settings = structs.replace(settings, max_bytes=max_bytes, bytes_from="--max-bytes")
        return settings


def load(path: str) -> Settings:
    """The settings in a file that the user named."""
    data = tomlfile.read(path, None)
    if data is None:
        raise CannotMeasure(f"{path}: no such settings file")
    table = _table(path, data)
    if table is None:
        raise CannotMeasure(f"{path}: has no [tool.snapsize] table")
    return from_table(table, path)


def find(folder: str, top: str | None, note: Callable[[str], None]) -> tuple[str, object] | None:
    """The path and the unchecked table of the nearest settings from a folder up to `top`.

    `note` is told of each file that is looked for.
    """
    while True:
        for name in (SETTINGS_FILE, PYPROJECT):
            path = os.path.join(folder, name)
            note(path)
            if name == PYPROJECT and not os.path.isfile(path):
                continue
            data = tomlfile.read(path, top or folder)
            if data is not None and (table := _table(path, data)) is not None:
                return path, table
        parent = os.path.dirname(folder)
        if folder in (top, parent):
            return None
        folder = parent


def _table(path: str, data: bytes) -> object:
    if os.path.basename(path) != PYPROJECT:
        return tomlfile.parse(tomlfile.decode(data, path), path)
    if b"snapsize" not in data:
        return None
    tools = tomlfile.parse(tomlfile.decode(data, path), path).get("tool")
    return tools.get("snapsize") if isinstance(tools, dict) else None


def from_table(table: Any, path: str) -> Settings:
    name = os.path.basename(path)
    where = f"{path}: [tool.snapsize]" if name == PYPROJECT else path
    if isinstance(table, dict):
        _check_named_values(table, where)
    written = tomlfile.convert(table, _Written, where)
    _check_patterns(written.exclude, f"{where}: exclude")
    for number, override in enumerate(written.override, 1):
        _check_patterns(override.paths or (), f"{where}: override {number}: paths")
        if override.max_lines is None and override.max_bytes is None:
            raise CannotMeasure(f"{where}: override {number}: needs the key `max-lines` or `max-bytes`")
    folders = tuple(_folder(folder, f"{where}: recording-folders") for folder in written.recording_folders)
    return Settings(
        **structs.asdict(structs.replace(written, recording_folders=folders)),
        file=name,
        lines_from=f"max-lines in {name}" if "max-lines" in table else _DEFAULT,
        bytes_from=f"max-bytes in {name}" if "max-bytes" in table else _DEFAULT,
    )


def _check_named_values(table: dict[str, Any], where: str) -> None:
    """msgspec does not say which key of a dict holds a bad value."""
    rules, matchers = table.get("rules"), table.get("matchers")
    for rule, level in rules.items() if isinstance(rules, dict) else ():
        _check_choice(rule, tuple(DEFAULT_LEVELS), f"{where}: rules: the key")
        _check_choice(level, get_args(Level), f"{where}: rules: {rule}")
    for matcher, kind in matchers.items() if isinstance(matchers, dict) else ():
        if not matcher.replace("$", "_").isidentifier():
            raise CannotMeasure(f'{where}: matchers: the key must be a plain name, not "{matcher}"')
        _check_choice(kind, get_args(MatcherKind), f"{where}: matchers: {matcher}")


def _check_choice(value: object, choices: tuple[str, ...], where: str) -> None:
    if value not in choices:
        raise CannotMeasure(f"{where}: {tomlfile.not_one_of(value, choices)}")


def _check_patterns(patterns: tuple[str, ...], where: str) -> None:
    try:
        PathPatterns(patterns)
    except ValueError as error:
        raise CannotMeasure(f"{where}: {error}") from None


def _folder(written: str, where: str) -> str:
    folder = posixpath.normpath(written.lstrip("/"))
    if not written or folder.partition("/")[0] == ".." or "*" in folder:
        raise CannotMeasure(f'{where}: "{written}" must name one folder inside the project root')
    return "" if folder == "." else folder
