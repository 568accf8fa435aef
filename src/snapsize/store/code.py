"""Identify the code that is running, so that no result outlives an edit or an upgrade."""

import os
import sys

import msgspec
from xxhash import xxh3_128

from snapsize.tree.observed import LOADED_NS, Observed, is_settled

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_LIBRARIES = os.path.dirname(os.path.dirname(os.path.abspath(msgspec.__file__)))
_LIBRARY_NAMES = ("libcst-", "msgspec-", "tree_sitter")


class Code:
    def __init__(self) -> None:
        self.observed = Observed()
        modules = _modules(os.fsencode(_PACKAGE))
        for path in (os.fsencode(sys.executable), os.fsencode(_LIBRARIES), *modules):
            self.observed.watch(path)
        self.stamp = _stamp(modules)
        """Made from content, so that a cache restored in CI serves a fresh install of the same version."""
        if not all(is_settled(self.observed.look(path), LOADED_NS) for path in modules):
            # What this process imported may not be what the disk holds now.
            self.stamp = f"{os.getpid()} {LOADED_NS}".encode()
        if not all(is_settled(stamp, LOADED_NS) for stamp in self.observed.signatures.values()):
            self.observed.repeatable = False

    def is_unchanged(self) -> bool:
        """Modules are imported all through a run, so the stamp is true only if none has changed since."""
        return self.observed.finds(self.observed.signatures)


def _stamp(modules: list[bytes]) -> bytes:
    hasher = xxh3_128(sys.version.encode())
    for path in modules:
        try:
            with open(path, "rb", buffering=0) as file:
                hasher.update(file.read())
        except OSError:
            continue
    for name in sorted(os.listdir(_LIBRARIES)):
        if name.startswith(_LIBRARY_NAMES):
            hasher.update(name.encode())
    return hasher.digest()


def _modules(folder: bytes) -> list[bytes]:
    found = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(b".py"):
                found.append(entry.path)
            elif os.path.isfile(os.path.join(entry.path, b"__init__.py")):
                found += _modules(entry.path)
    return sorted(found)
