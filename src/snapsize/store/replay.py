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
_PLAIN_FORMAT = 2
"""Later versions of marshal spend time on finding shared objects."""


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
        parts, (status, stdout, stderr) = marshal.loads(content)
        for part in parts:
            paths, signatures = marshal.loads(part)
            for path, expected in zip(paths, signatures, strict=True):
                if signature(path) != expected:
                    return None
        return status, stdout, stderr

    def keep(self, observed: Observed, answer: Answer) -> None:
        paths, signatures = list(observed.signatures), list(observed.signatures.values())
        # What changed last is likely to change next, and looking there first makes a miss cheap.
        changed = [stamp[3] for stamp in signatures]
        latest = sorted(range(len(paths)), key=changed.__getitem__)[-_FIRST_SUSPECTS:]
        suspects = ([paths[number] for number in latest], [signatures[number] for number in latest])
        parts = [marshal.dumps(part, _PLAIN_FORMAT) for part in (suspects, (paths, signatures))]
        folder.save(self._path, self._stamp, marshal.dumps((parts, answer)))


def _terminal_width(descriptor: int) -> int | None:
    try:
        return os.get_terminal_size(descriptor).columns
    except OSError:
        return None
