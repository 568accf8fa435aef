"""The files on the disk, as they are now."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from snapsize.errors import CannotMeasure, Unreadable
from snapsize.model.finding import TreeState
from snapsize.tree.base import ABSENT, CHUNK_BYTES, BaseTree, Listing
from snapsize.tree.census import Census, CensusTaker
from snapsize.tree.git import Command
from snapsize.tree.names import Names
from snapsize.tree.observed import NOT_THERE, Observed, Signature, is_settled

Memory = dict[str, tuple[Signature, int]]
"""Digests from earlier runs, each with the signature that its file had."""

# A file may turn into a link or a pipe between the look at it and the read.
_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class WorkingTree(BaseTree):
    def __init__(self, root: str, observed: Observed | None = None, earlier: Census | None = None) -> None:
        super().__init__(os.path.realpath(root))
        if not os.path.isdir(self.root):
            raise CannotMeasure(f"{root}: no such folder")
        self.memory: Memory = {}
        self.learned: Memory = {}
        self.observed = observed or Observed()
        self.on_close: list[Callable[[], None]] = []
        self.compared = False
        """Whether an answer rests on git's comparison of every file with a commit."""
        self._native_root = os.fsencode(os.path.join(self.root, ""))
        self._signatures: dict[str, Signature] = {}
        self._status: Command | None = None
        self._witness: bytes | None = None
        self._source: Census | CensusTaker
        if earlier is not None and earlier.confirm(self._native_root, self.observed):
            self.names = Names(earlier.spelled)
            self._source = earlier
        else:
            self.names = Names({})
            self._source = CensusTaker(self.root, self.names, self.observed.branch())
        self.repository = self._source.repository
        self.prefix = ""
        if self.repository is not None and self.root != self.repository.top:
            self.prefix = self.names.text(os.fsencode(os.path.relpath(self.root, self.repository.top))) + "/"

    @cached_property
    def census(self) -> Census:
        census = self._source if isinstance(self._source, Census) else self._source.take(self._look_at)
        if self.repository is not None and not census.plainly_dirty:
            self._status = self._start_status()
        return census

    def new_census(self) -> Census | None:
        """The census that this run took, if a later run may rely on it."""
        if isinstance(self._source, Census) or not self._inputs.is_proof(self.observed.started_ns):
            return None
        self.census.inputs = self._inputs.signatures
        return self.census

    def close(self) -> None:
        """End the git commands that are still running. A later question starts them again."""
        for running in (self._source, self._status):
            if isinstance(running, CensusTaker | Command):
                running.cancel()
        self._status = None
        for close in self.on_close:
            close()

    def state(self) -> TreeState:
        return self._state

    def mode(self, real: str) -> int:
        mode, cause = self._signature(real)[:2]
        if mode or cause in NOT_THERE:
            return mode
        raise Unreadable(os.strerror(cause).lower())

    def link_target(self, real: str) -> str:
        try:
            return self.names.text(os.readlink(self._native(real)))
        except OSError as error:
            raise self._unreadable(error) from None

    def real_size(self, real: str) -> int:
        return self._signature(real)[1]

    def observe_listing(self) -> None:
        """Add what the listing and the state depend on, beyond the files already looked at."""
        self.observed.merge(self._inputs.signatures, self._inputs.repeatable)
        if self._witness is not None:
            self.observed.look(self._witness)
        if self.compared:
            self._look_at([path for path in self.census.files if path not in self._signatures])

    @cached_property
    def _inputs(self) -> Observed:
        if isinstance(self._source, CensusTaker):
            return self._source.inputs(self.census)
        inputs = Observed()
        inputs.signatures = self._source.inputs
        return inputs

    def _list(self) -> Listing:
        listing = Listing()
        listing.files = dict.fromkeys(self.census.files)
        listing.links = set(self.census.links)
        listing.unseen = list(self.census.unseen)
        return listing

    def _look_at(self, paths: list[str]) -> list[Signature]:
        stamps = self.observed.look_all(self.names.raw_all(self._native_root, paths))
        self._signatures.update(zip(paths, stamps, strict=True))
        return stamps

    def _start_status(self) -> Command:
        assert self.repository is not None
        options = ("--porcelain", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules=all")
        return self.repository.compare("status", *options, "--", ".")

    @cached_property
    def _state(self) -> TreeState:
        if self.repository is None:
            return TreeState(None, dirty=False)
        if self.census.plainly_dirty:
            return TreeState(self.repository.head, dirty=True)
        changes = (self._status or self._start_status()).output()
        if changes:
            # While one changed file stays as it is, the tree is dirty whatever becomes of the others.
            self._witness = os.path.join(os.fsencode(self.repository.top), changes[3:].partition(b"\0")[0])
        else:
            self.compared = True
        return TreeState(self.repository.head, bool(changes))

    def _native(self, real: str) -> bytes:
        return self._native_root + self.names.raw(real)

    def _signature(self, real: str) -> Signature:
        stamp = self._signatures.get(real)
        if stamp is None:
            stamp = self._signatures[real] = self.observed.look(self._native(real))
        return stamp

    def known_digests(self, paths: Sequence[str]) -> list[int | None]:
        listed, memory, digests = self.listing.files, self.memory, self.digests
        new = [path for path in paths if path not in digests and path in listed]
        self._look_at([path for path in new if path not in self._signatures])
        for path, stamp, known in zip(new, map(self._signatures.get, new), map(memory.get, new), strict=True):
            if known is not None and known[0] == stamp:
                digests[path] = known[1]
        return super().known_digests(paths)

    def _real_digest(self, real: str) -> int:
        known = self.memory.get(real)
        if known is not None and known[0] == self._signature(real):
            return known[1]
        digest = self._hash(real)
        self.remember(real, digest)
        return digest

    def remember(self, real: str, digest: int) -> None:
        entry = (self._signature(real), digest)
        if self.memory.get(real) != entry and is_settled(entry[0], self.observed.started_ns):
            self.learned[real] = entry

    def _stream(self, real: str) -> Iterator[bytes]:
        try:
            descriptor = os.open(self._native(real), _OPEN_FLAGS)
            try:
                # Asking for a whole chunk would allocate one for every small file.
                wanted = min(self.real_size(real) + 1, CHUNK_BYTES)
                while piece := os.read(descriptor, wanted):
                    yield piece
                    if len(piece) == wanted:
                        wanted = CHUNK_BYTES
            finally:
                os.close(descriptor)
        except OSError as error:
            raise self._unreadable(error) from None

    def _unreadable(self, error: OSError) -> Unreadable:
        # The fault may pass without any signature changing.
        self.observed.repeatable = False
        return Unreadable(ABSENT if error.errno in NOT_THERE else str(error.strerror).lower())
