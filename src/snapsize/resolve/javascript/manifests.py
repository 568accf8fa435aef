"""Read `package.json` and `tsconfig.json`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import msgspec

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.resolve import paths

if TYPE_CHECKING:
    from snapsize.store import Watched

MANIFEST = "package.json"
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)"
_TRAILING_COMMA = rf"({_STRING})|,(?=\s*+[}}\]])"


def read_json(files: Watched, path: str) -> dict[str, Any]:
    """An object, in JSON that may have comments. Empty when there is none to be had."""

    def read(files: Watched) -> dict[str, Any]:
        if not files.has(path):
            return {}
        try:
            written = files.read(path, limits.SOURCE_BYTES).decode("utf-8-sig", errors="replace")
            if paths.name_of(path) != MANIFEST:
                written = re.sub(_TRAILING_COMMA, r"\1", re.sub(_COMMENT, r"\1", written, flags=re.DOTALL))
            return msgspec.json.decode(written, type=dict)
        except (Unreadable, msgspec.DecodeError, RecursionError):
            return {}

    return files.shared(("json", path), read)


def table(owner: object, key: str) -> dict[str, Any]:
    value = owner.get(key) if isinstance(owner, dict) else None
    return value if isinstance(value, dict) else {}


def nearest(files: Watched, folder: str, *names: str) -> str | None:
    """The closest file with one of the names, at or above the folder."""

    def find(files: Watched) -> str | None:
        here = next((path for name in names if files.has(path := paths.child(folder, name))), None)
        return here or (nearest(files, paths.folder_of(folder), *names) if folder else None)

    return files.shared(("nearest", folder, names), find)
