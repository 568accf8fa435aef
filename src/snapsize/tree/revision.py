"""A commit, with no checkout: the working tree, overlaid with git's objects where the two differ."""

import shlex
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from stat import S_IFDIR, S_IFLNK, S_IFREG, S_ISDIR

from snapsize.errors import CannotMeasure, Unreadable
from snapsize.model.finding import TreeState
from snapsize.tree.base import BaseTree, Listing, folders_of, lineage
from snapsize.tree.blobs import Blobs, MissingBlob
from snapsize.tree.merge_base import merge_base, repository_of
from snapsize.tree.working import WorkingTree

__all__ = ["RevisionTree", "merge_base"]

_MODES = {"100644": S_IFREG, "100755": S_IFREG, "120000": S_IFLNK}
_LINK_BYTES = 4096
_DIFF = ("diff-index", "-z", "--relative", "--ignore-submodules=all")


class RevisionTree(BaseTree):
    """Ignored files show through from the working tree, as they would after a checkout in place."""

    def __init__(self, working: WorkingTree, commit: str) -> None:
        super().__init__(working.root)
        self.working = working
        self.commit = commit
        self._repository = repository_of(working)
        self._blobs = Blobs(working.root)
        self._differences = self._repository.compare(*_DIFF, "--raw", "--no-renames", commit, "--")
        working.compared = True
        self._modes: dict[str, int] = {}
        self._objects: dict[str, str] = {}
        """The blob of each path that the working tree cannot serve."""
        self._sizes: dict[str, int] = {}
        working.on_close.append(self._blobs.close)

    def state(self) -> TreeState:
        return TreeState(self.commit, dirty=False)

    def renames(self) -> dict[str, str]:
        """From the path in this commit to the path in the working tree."""
        gone = [path for path in self.paths if not self.working.has(path)]
        new = [path for path in self.working.paths if not self.has(path)] if gone else []
        if not new:
            return {}
        options = ("--find-renames", "-l5000", "--diff-filter=R", "--name-status")
        output = self._repository.compare(*_DIFF, *options, self.commit, "--").attempt()
        fields = self.working.names.records(output or b"")
        moved = dict(zip(fields[1::3], fields[2::3], strict=True))
        # Git knows nothing of a move that has not been staged.
        taken = set(moved.values())
        by_content: dict[int, list[str]] = {}
        for path in reversed(new):
            if path not in taken:
                by_content.setdefault(self.working.digest(path), []).append(path)
        for path in gone:
            if by_content and path not in moved and (same := by_content.get(self.digest(path))):
                moved[path] = same.pop()
        return moved

    def mode(self, real: str) -> int:
        if real in self._modes:
            return self._modes[real]
        if real in self._folders:
            return S_IFDIR
        working = self.working
        if working.has(real) or real in working.listing.links:
            return 0
        # A folder of this commit may be a link on the disk.
        folders = list(lineage(real))[:0:-1]
        return working.mode(real) if all(S_ISDIR(working.mode(folder)) for folder in folders) else 0

    def link_target(self, real: str) -> str:
        if real in self._objects:
            return self.working.names.text(b"".join(islice(self._stream(real), 2))[:_LINK_BYTES])
        return self.working.link_target(real)

    def real_size(self, real: str) -> int:
        if real not in self._objects:
            return self.working.real_size(real)
        if real not in self._sizes:
            try:
                self._sizes[real] = self._blobs.size(self._objects[real])
            except MissingBlob:
                raise self._missing(real) from None
        return self._sizes[real]

    def real_read(self, real: str, limit: int) -> bytes:
        return (
            super().real_read(real, limit) if real in self._objects else self.working.real_read(real, limit)
        )

    def real_chunks(self, real: str) -> Iterator[bytes]:
        return super().real_chunks(real) if real in self._objects else self.working.real_chunks(real)

    def remember(self, real: str, digest: int) -> None:
        if real not in self._objects:
            self.working.remember(real, digest)

    def known_digests(self, paths: Sequence[str]) -> list[int | None]:
        # Listing the commit takes over the digests of the files that the working tree serves.
        _ = self.listing
        return super().known_digests(paths)

    def _real_digest(self, real: str) -> int:
        if real in self._objects:
            return self._hash(real)
        digest = self.working.digest(real)
        if real in self.working.faults:
            raise Unreadable(self.working.faults[real])
        return digest

    def _stream(self, real: str) -> Iterator[bytes]:
        try:
            yield from self._blobs.stream(self._objects[real])
        except MissingBlob:
            raise self._missing(real) from None

    def _list(self) -> Listing:
        working = self.working
        listing = Listing()
        # What the working tree cannot show is left out here too, or its findings would look fixed.
        listing.unseen = [unseen for unseen in working.unseen() if unseen.reason in ("sparse", "submodule")]
        modes = dict.fromkeys(working.paths, S_IFREG) | dict.fromkeys(working.listing.links, S_IFLNK)
        for path in working.census.untracked:
            modes.pop(path, None)
        fields = working.names.records(self._differences.output())
        differing = dict(working.census.unchecked)
        for header, path in zip(fields[::2], fields[1::2], strict=True):
            mode, _, blob, *_ = header[1:].split(" ")
            differing[path] = (mode, blob)
        hidden = {unseen.path for unseen in listing.unseen if unseen.reason == "sparse"}
        for path, (mode, blob) in differing.items():
            if mode in _MODES and path not in hidden:
                modes[path] = _MODES[mode]
                self._objects[path] = blob
            else:
                modes.pop(path, None)
        self._modes = modes
        listing.links = {path for path in (*working.listing.links, *differing) if modes.get(path) == S_IFLNK}
        listing.files = dict.fromkeys(sorted(modes))
        same = (working.digests.keys() & modes.keys()).difference(differing, listing.links, working.faults)
        self.digests |= {path: working.digests[path] for path in same}
        return listing

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self._modes)

    def _missing(self, real: str) -> Exception:
        self.working.observed.repeatable = False
        config = self._repository.config
        if any(key.endswith((".promisor", ".partialclone")) for _, key, _ in config):
            return CannotMeasure(
                f"{real}: this partial clone lacks its content at {self.commit[:12]}; fetch it with: "
                f"git -C {shlex.quote(self.root)} archive {self.commit} > /dev/null"
            )
        return Unreadable("the repository lacks its content")
