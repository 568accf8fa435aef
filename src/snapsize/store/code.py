"""Identify the code that is running, so that no result outlives an edit or an upgrade."""

import os
import sys

import msgspec
from xxhash import xxh3_128

from snapsize.tree.observed import LOADED_NS, Observed, is_settled, signature

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_LIBRARIES = os.path.dirname(os.path.dirname(os.path.abspath(msgspec.__file__)))
_LIBRARY_NAMES = ("libcst-", "msgspec-", "tree_sitter")


def code_stamp() -> bytes:
    """Made from content, so that a cache restored in CI serves a fresh install of the same version."""
    hasher = xxh3_128(sys.version.encode())
    for path in _modules(_PACKAGE):
        try:
            with open(path, "rb", buffering=0) as file:
                hasher.update(file.read())
        except OSError:
            continue
        if not is_settled(signature(os.fsencode(path)), LOADED_NS):
            # What this process imported may not be what the disk holds now.
            return f"{os.getpid()} {LOADED_NS}".encode()
    for name in sorted(os.listdir(_LIBRARIES)):
        if name.startswith(_LIBRARY_NAMES):
            hasher.update(name.encode())
    return hasher.digest()


def observe_code(observed: Observed) -> None:
    for path in (sys.executable, _LIBRARIES, *_modules(_PACKAGE)):
        observed.watch(path)
        if not is_settled(observed.look(os.fsencode(path)), LOADED_NS):
            observed.repeatable = False


def _modules(folder: str) -> list[str]:
    found = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py"):
                found.append(entry.path)
            elif os.path.isfile(os.path.join(entry.path, "__init__.py")):
                found += _modules(entry.path)
    return sorted(found)
