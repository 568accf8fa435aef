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

_FIRST_SUSPECTS = 64
_PLAIN_FORMAT = 2
"""Later versions of marshal spend time on finding shared objects."""


class Replay:
    def __init__(self, arguments: list[str]) -> None:
        command = (arguments, os.getcwd(), __file__, sys.executable, _terminal_width(1), _terminal_width(2))
        self._path = folder.location(ascii(command).encode(), ".replay")
        code = (sys.version, signature(os.fsencode(__file__)))
        self._stamp = ascii((command, code)).encode() + folder.surroundings()
        self.observed = Observed()
        """For the run that follows a miss, which need not look again at what was found unchanged."""

    def recall(self) -> Answer | None:
        content = folder.load(self._path, self._stamp)
        if content is None:
            return None
        parts, (status, stdout, stderr) = marshal.loads(content)
        same = all(self.observed.finds(marshal.loads(part)) for part in parts)
        return (status, stdout, stderr) if same else None

    def keep(self, observed: Observed, answer: Answer) -> None:
        signatures = observed.signatures
        # What changed last is likely to change next, and looking there first makes a miss cheap.
        lately = min(sorted([stamp[3] for stamp in signatures.values()])[-_FIRST_SUSPECTS:])
        suspects = {path: stamp for path, stamp in signatures.items() if stamp[3] > lately}
        parts = [marshal.dumps(part, _PLAIN_FORMAT) for part in (suspects, signatures)]
        folder.save(self._path, self._stamp, marshal.dumps((parts, answer)))


def _terminal_width(descriptor: int) -> int | None:
    try:
        return os.get_terminal_size(descriptor).columns
    except OSError:
        return None
