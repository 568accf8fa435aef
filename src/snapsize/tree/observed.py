"""Stat signatures: the evidence that a path has not changed.

The replay imports this module, so it may import only what is built in or loaded at start-up.
"""

import errno
import os
import time
from stat import S_ISLNK

Signature = tuple[int, int, int, int, int]
"""Mode, size, mtime, ctime and inode. Where `lstat` fails: zero, the error number and zeros."""

LOADED_NS = time.time_ns()
LINK_HOPS = 40
NOT_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG)
FINE_TICK_NS = 20_000_000
COARSE_TICK_NS = 2_100_000_000


def signature(path: bytes) -> Signature:
    try:
        found = os.lstat(path)
    except OSError as error:
        return (0, error.errno or 0, 0, 0, 0)
    return (found.st_mode, found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino)


def is_settled(stamp: Signature, moment_ns: int) -> bool:
    """Whether any write after the moment must change the signature.

    Two writes within one tick of the file system's clock leave the same times behind.
    """
    tick = FINE_TICK_NS if stamp[3] % 1_000_000_000 else COARSE_TICK_NS
    return stamp[2] + tick < moment_ns > stamp[3] + tick


class Observed:
    """The signature that each path had when a run first looked at it."""

    __slots__ = ("ahead", "repeatable", "signatures", "started_ns")

    def __init__(self) -> None:
        self.started_ns = time.time_ns()
        self.signatures: dict[bytes, Signature] = {}
        self.ahead: dict[bytes, Signature] = {}
        """Taken since the start to check an earlier run. Each saves a look, and counts only once it has."""
        self.repeatable = True
        """False once the run has relied on something that no signature stands for."""

    def look(self, path: bytes) -> Signature:
        found = self.signatures.get(path)
        if found is None:
            found = self.signatures[path] = self.ahead.get(path) or signature(path)
        return found

    def look_all(self, paths: list[bytes]) -> list[Signature]:
        first, ahead = self.signatures.setdefault, self.ahead.get
        return [first(path, ahead(path) or signature(path)) for path in paths]

    def finds(self, expected: dict[bytes, Signature]) -> bool:
        """Whether every path has the signature that an earlier run saw. Stops at the first that has not."""
        ahead = self.ahead.get
        for place, (path, stamp) in enumerate(expected.items()):
            if (ahead(path) or signature(path)) != stamp:
                self.ahead.update(zip(list(expected)[:place], expected.values(), strict=False))
                return False
        return True

    def branch(self) -> "Observed":
        """A separate record, for one part of the same run."""
        branch = Observed()
        branch.ahead = self.ahead
        return branch

    def watch(self, path: str | bytes) -> None:
        """Note a path that is opened by name, so that whatever it links to counts as well."""
        native = os.fsencode(path)
        for _ in range(LINK_HOPS):
            if not S_ISLNK(self.look(native)[0]):
                return
            try:
                native = os.path.join(os.path.dirname(native), os.readlink(native))
            except OSError:
                break
        self.repeatable = False

    def merge(self, signatures: dict[bytes, Signature], repeatable: bool) -> None:
        """Take in what was seen elsewhere."""
        own = self.signatures
        agreed = all(own[path] == signatures[path] for path in own.keys() & signatures.keys())
        own |= signatures
        self.repeatable = self.repeatable and repeatable and agreed

    def is_proof(self, since_ns: int) -> bool:
        """Whether finding the same signatures later proves that nothing has changed since that moment."""
        long_before = since_ns - COARSE_TICK_NS
        return self.repeatable and all(
            stamp[2] < long_before > stamp[3] or is_settled(stamp, since_ns)
            for stamp in self.signatures.values()
        )
