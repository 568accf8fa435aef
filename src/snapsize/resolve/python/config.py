"""Find and read the pytest config that governs a folder."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.resolve import paths

if TYPE_CHECKING:
    from snapsize.store import Watched

PYPROJECT = "pyproject.toml"
MANIFESTS = (PYPROJECT, "setup.py", "setup.cfg")
_OWN_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini")
_SHARED_FILES = (PYPROJECT, "tox.ini", "setup.cfg")


class Config:
    def __init__(self, folder: str, path: str | None, table: dict[str, Any], is_sound: bool = True) -> None:
        self.folder = folder
        """Where pytest is taken to start."""
        self.path = path
        self.table = table
        self.is_sound = is_sound
        """False when the file could not be parsed, so that any option may be set."""

    def words(self, key: str, default: str = "") -> list[str]:
        value = self.table.get(key, default)
        if isinstance(value, list):
            return [str(each) for each in value]
        if not isinstance(value, str) or not any(quote in value for quote in "'\"\\"):
            return str(value).split()
        import shlex

        try:
            return shlex.split(value)
        except ValueError:
            return value.split()

    @cached_property
    def arguments(self) -> list[str]:
        """`addopts`, with `--x=y` written as `--x y`."""
        words = self.words("addopts")
        return [part for word in words for part in (word.split("=", 1) if word[:2] == "--" else [word])]

    def options(self, flag: str) -> list[str]:
        return [value for name, value in pairwise(self.arguments) if name == flag]

    def option(self, flag: str) -> str | None:
        return next(reversed(self.options(flag)), None)


def text_of(files: Watched, path: str) -> str:
    """Empty for a file that is absent or cannot be read."""
    try:
        return files.read(path, limits.SOURCE_BYTES).decode("utf-8-sig", "replace") if files.has(path) else ""
    except Unreadable:
        return ""


def toml_table(files: Watched, path: str, *keys: str) -> dict[str, Any] | None:
    """None when the file has no such table. Raises ValueError when it is not TOML."""

    def parse(files: Watched) -> dict[str, Any] | None:
        import tomli

        try:
            return tomli.loads(text_of(files, path))
        except (ValueError, RecursionError):
            return None

    if keys[-1] not in files.shared(("text", path), lambda files: text_of(files, path)):
        return None
    table: object = files.shared(("toml", path), parse)
    if table is None:
        raise ValueError(path)
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else None


def _ini_section(files: Watched, path: str, section: str) -> dict[str, Any] | None:
    written = text_of(files, path)
    if f"[{section}]" not in written:
        return None
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    try:
        parser.read_string(written)
    except (configparser.Error, AttributeError) as error:
        raise ValueError(path) from error
    return {key: value or "" for key, value in parser[section].items()} if section in parser else None


def _settings(files: Watched, path: str, name: str) -> dict[str, Any] | None:
    if name == PYPROJECT:
        table = toml_table(files, path, "tool", "pytest")
        legacy = table and table.get("ini_options")
        return legacy if isinstance(legacy, dict) else table
    if name.endswith(".toml"):
        return toml_table(files, path, "pytest")
    return _ini_section(files, path, "tool:pytest" if name == "setup.cfg" else "pytest")


def config_for(files: Watched, folder: str) -> Config:
    def find(files: Watched) -> Config:
        for name in (*_OWN_FILES, *_SHARED_FILES):
            if files.has(path := paths.child(folder, name)):
                try:
                    table = _settings(files, path, name)
                except ValueError:
                    return Config(folder, path, {}, is_sound=False)
                if table is not None or name in _OWN_FILES:
                    return Config(folder, path, table or {})
        outer = config_for(files, paths.folder_of(folder)) if folder else Config("", None, {})
        return Config(folder, None, {}) if outer.path is None and has_manifest(files, folder) else outer

    return files.shared(("pytest config", folder), find)


def has_manifest(files: Watched, folder: str) -> bool:
    return any(files.has(paths.child(folder, name)) for name in MANIFESTS)
