"""The files on the disk, as they are now."""

import errno
import os
from collections.abc import Callable, Iterator
from functools import cached_property
from stat import S_ISDIR, S_ISLNK, S_ISREG

from snapsize.errors import CannotMeasure, Unreadable
from snapsize.model.finding import TreeState
from snapsize.model.inventory import Unseen
from snapsize.tree import git_inputs
from snapsize.tree.base import ABSENT, CHUNK_BYTES, BaseTree, Listing, folders_of, lineage
from snapsize.tree.candidates import Candidates, GitLister, untracked_folders
from snapsize.tree.git import Command, find_repository
from snapsize.tree.names import Names
from snapsize.tree.observed import Observed, Signature, is_settled

Memory = dict[str, tuple[Signature, int]]
"""Digests from earlier runs, each with the signature that its file had."""

_NOT_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG)
# A file may turn into a link or a pipe between the look at it and the read.
_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class WorkingTree(BaseTree):
    def __init__(self, root: str, memory: Memory | None = None, observed: Observed | None = None) -> None:
        super().__init__(os.path.realpath(root))
        if not os.path.isdir(self.root):
            raise CannotMeasure(f"{root}: no such folder")
        self.memory = {} if memory is None else memory
        self.learned: Memory = {}
        self.observed = observed or Observed()
        self.names = Names()
        self._native_root = os.fsencode(os.path.join(self.root, ""))
        self._signatures: dict[str, Signature] = {}
        self._around = find_repository(self.root)
        self.repository = None if self._around is None or self._around.ignores_folder() else self._around
        self.prefix = ""
        self.candidates = Candidates()
        self._folders: set[str] = set()
        self._plainly_dirty = False
        self._lister: GitLister | None = None
        self._status: Command | None = None
        self.on_close: list[Callable[[], None]] = []
        if self.repository is not None:
            if self.root != self.repository.top:
                self.prefix = (
                    self.names.text(os.fsencode(os.path.relpath(self.root, self.repository.top))) + "/"
                )
            self._lister = GitLister(self.repository, self.names)

    def close(self) -> None:
        """End the git commands that are still running. A later question starts them again."""
        for running in (self._lister, self._status):
            if running is not None:
                running.cancel()
        self._lister = self._status = None
        for close in self.on_close:
            close()

    def state(self) -> TreeState:
        return self._state

    def mode(self, real: str) -> int:
        mode, cause = self._signature(real)[:2]
        if mode or cause in _NOT_THERE:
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
        """Add what the listing and the state depend on, beyond the files and folders already looked at."""
        inputs = list(git_inputs.discovery_inputs(self.root, self._around))
        if self._around is not None:
            inputs += git_inputs.listing_inputs(self._around)
        for path in dict.fromkeys(inputs):
            # Device files stand in for empty settings, and their times mean nothing.
            if path != os.devnull:
                self.observed.watch(path)
        if self.repository is None:
            return
        closed = {self.names.raw(unseen.path) for unseen in self.unseen()}
        tops = [self.names.raw(folder) for folder in self.candidates.folders]
        folders = untracked_folders(self.repository, self._native_root, tops, closed)
        rule_files = [b"/" + name.encode() for name in git_inputs.RULE_FILES]
        for folder in {*folders, *map(self.names.raw, self._folders)}:
            native = self._native_root + folder
            self.observed.look(native)
            # These count even if they are ignored themselves. A new one changes its folder.
            for name in rule_files:
                if os.access(native + name, os.F_OK):
                    self.observed.look(native + name)

    def _list(self) -> Listing:
        listing = Listing()
        if self.repository is None:
            from snapsize.tree.walk import walk

            found = walk(self._native_root, self.names, self.observed.look)
            present = self._existing(found.untracked, listing)
        else:
            lister = self._lister or GitLister(self.repository, self.names)
            found = lister.tracked()
            self._folders = folders_of([*found.tracked, *(unseen.path for unseen in found.unseen)])
            present = self._existing(self._outside_links(found.tracked), listing)
            gone = set(found.tracked).difference(present) if len(present) < len(found.tracked) else set()
            listing.unseen += [Unseen("sparse", path) for path in gone & found.sparse]
            replaced = [path for path in gone if S_ISDIR(self._signatures.get(path, (0,))[0])]
            lister.add_untracked(found, replaced)
            present += self._existing(found.untracked, listing)
            self._plainly_dirty = bool(found.untracked or gone.difference(found.unchecked))
            if not self._plainly_dirty:
                self._status = self._start_status()
        self.candidates = found
        listing.files = dict.fromkeys(sorted(present))
        listing.unseen += set(found.unseen)
        return listing

    def _outside_links(self, tracked: list[str]) -> list[str]:
        """Leave out files whose folder has become a link: git counts them as deleted."""
        links = {folder for folder in self._folders if S_ISLNK(self._signature(folder)[0])}
        return [path for path in tracked if links.isdisjoint(lineage(path))] if links else tracked

    def _existing(self, paths: list[str], listing: Listing) -> list[str]:
        present = []
        stamps = self.observed.look_all(self.names.raw_all(self._native_root, paths))
        self._signatures.update(zip(paths, stamps, strict=True))
        for path, stamp in zip(paths, stamps, strict=True):
            mode = stamp[0]
            if S_ISREG(mode):
                present.append(path)
            elif not S_ISDIR(mode) and (mode or stamp[1] not in _NOT_THERE):
                present.append(path)
                if S_ISLNK(mode):
                    listing.links.add(path)
        return present

    def _start_status(self) -> Command:
        assert self.repository is not None
        options = ("--porcelain", "--untracked-files=no", "--no-renames", "--ignore-submodules=all")
        return self.repository.compare("status", *options, "--", ".")

    @cached_property
    def _state(self) -> TreeState:
        if self.repository is None:
            return TreeState(None, dirty=False)
        _ = self.listing
        dirty = self._plainly_dirty or bool((self._status or self._start_status()).output())
        return TreeState(self.repository.head, dirty)

    def _native(self, real: str) -> bytes:
        return self._native_root + self.names.raw(real)

    def _signature(self, real: str) -> Signature:
        stamp = self._signatures.get(real)
        if stamp is None:
            stamp = self._signatures[real] = self.observed.look(self._native(real))
        return stamp

    def digest(self, path: str) -> int:
        known = self.memory.get(path)
        # Most files of a warm scan end here, before any link is looked for.
        if known is not None and known[0] == self._signatures.get(path):
            return self.digests.setdefault(path, known[1])
        return super().digest(path)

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
        return Unreadable(ABSENT if error.errno in _NOT_THERE else str(error.strerror).lower())
