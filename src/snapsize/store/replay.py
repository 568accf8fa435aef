"""Give a repeated command its last answer, if nothing that the run looked at has changed.

This runs before anything else is imported, so it leans only on what Python loads at start-up.
"""

import marshal
import os
import sys

from snapsize.store import folder
from snapsize.tree.observed import Observed, signature

Answer = tuple[int, bytes, bytes]
"""Exit status, standard output and standard error."""

_VARIABLES = (
    *("GIT", "XDG_", "HOME", "PATH", "SUDO_UID", "PYTHON", "SNAPSIZE_", "CI", "LANG", "LC_"),
    *("TERM", "COLORTERM", "NO_COLOR", "FORCE_COLOR", "CLICOLOR", "TTY_", "COLUMNS"),
)
_FIRST_SUSPECTS = 64


class Replay:
    def __init__(self, arguments: list[str]) -> None:
        command = (arguments, os.getcwd(), __file__, sys.executable, _terminal_width(1), _terminal_width(2))
        self._path = folder.location(ascii(command).encode(), ".replay")
        variables = sorted(item for item in os.environ.items() if item[0].startswith(_VARIABLES))
        user = (os.geteuid(), os.getgroups()) if hasattr(os, "geteuid") else None
        self._stamp = ascii(
            (command, variables, user, sys.version, signature(os.fsencode(__file__)))
        ).encode()

    def recall(self) -> Answer | None:
        content = folder.load(self._path, self._stamp)
        if content is None:
            return None
        paths, signatures, answer = marshal.loads(content)
        for path, expected in zip(paths, signatures, strict=True):
            if signature(path) != expected:
                return None
        status, stdout, stderr = answer
        return status, stdout, stderr

    def keep(self, observed: Observed, answer: Answer) -> None:
        signatures = observed.signatures
        # What changed last is likely to change next, and finding that first makes a miss cheap.
        latest = sorted(signatures, key=lambda path: signatures[path][3])[-_FIRST_SUSPECTS:]
        ordered = {path: signatures[path] for path in latest} | signatures
        folder.save(self._path, self._stamp, marshal.dumps((list(ordered), list(ordered.values()), answer)))


def _terminal_width(descriptor: int) -> int | None:
    try:
        return os.get_terminal_size(descriptor).columns
    except OSError:
        return None
