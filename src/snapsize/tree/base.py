"""What the working tree and a revision have in common: look-ups, links, limits and digests."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from stat import S_ISDIR, S_ISLNK, S_ISREG

from xxhash import xxh3_64, xxh3_64_intdigest

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.model.inventory import Unseen
from snapsize.tree.observed import LINK_HOPS
from snapsize.tree.protocol import Presence

CHUNK_BYTES = 1024 * 1024
KEPT_BYTES = 48 * 1024 * 1024
ABSENT = "no such file"
OUTSIDE = "it lies outside the project root"


class BadLink(Unreadable):
    def __init__(self, cause: str, link: str) -> None:
        super().__init__(cause)
        self.link = link


class Listing:
    __slots__ = ("files", "links", "unseen")

    def __init__(self) -> None:
        self.files: dict[str, None] = {}
        """In sorted order."""
        self.links: set[str] = set()
        """Every link that is not ignored, whether or not it leads to a file."""
        self.unseen: list[Unseen] = []


class BaseTree(ABC):
    """A `real` path is one with no link among its folders."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.faults: dict[str, str] = {}
        self.digests: dict[str, int] = {}
        self._kept: dict[str, bytes] = {}
        self._room = KEPT_BYTES

    @abstractmethod
    def _list(self) -> Listing: ...

    @abstractmethod
    def mode(self, real: str) -> int:
        """As `lstat` gives it, and zero for nothing. Raises Unreadable."""

    @abstractmethod
    def link_target(self, real: str) -> str: ...

    @abstractmethod
    def real_size(self, real: str) -> int: ...

    @abstractmethod
    def _stream(self, real: str) -> Iterator[bytes]: ...

    @abstractmethod
    def _real_digest(self, real: str) -> int: ...

    @abstractmethod
    def remember(self, real: str, digest: int) -> None:
        """Keep the digest for later runs, if that is safe."""

    @cached_property
    def listing(self) -> Listing:
        listing = self._list()
        for link in sorted(listing.links):
            try:
                mode = self.mode(self._follow(link))
            except Unreadable as error:
                if error.cause == OUTSIDE:
                    listing.unseen.append(Unseen("outside", link))
            else:
                # A linked folder's files are listed where they really are.
                if not mode or S_ISDIR(mode):
                    del listing.files[link]
        listing.unseen.sort()
        return listing

    @property
    def paths(self) -> Collection[str]:
        return self.listing.files

    def unseen(self) -> Sequence[Unseen]:
        return self.listing.unseen

    def has(self, path: str) -> bool:
        return path in self.listing.files

    def under(self, folder: str) -> Sequence[str]:
        return below(self._sorted, folder)

    def named(self, name: str) -> Sequence[str]:
        return self._by_name.get(name, ())

    def presence(self, path: str) -> Presence:
        listing = self.listing
        if path in listing.files:
            return "listed"
        try:
            real = self._follow(path)
            mode = self.mode(real)
        except BadLink as error:
            return "listed" if error.link in listing.links else "ignored"
        except Unreadable as error:
            # Reading it gives the cause.
            return "absent" if error.cause in (ABSENT, OUTSIDE) else "listed"
        if real in listing.files:
            return "listed"
        if self._hidden and not self._hidden.isdisjoint(lineage(real)):
            return "unseen"
        if not mode or S_ISDIR(mode):
            return "absent"
        return "ignored" if S_ISREG(mode) else "listed"

    def size(self, path: str) -> int:
        """Zero for a file that cannot be read."""
        try:
            return self.real_size(path if path in self._kept else self._file(path))
        except Unreadable:
            return 0

    def read(self, path: str, limit: int) -> bytes:
        return self.real_read(path if path in self._kept else self._file(path), limit)

    def chunks(self, path: str) -> Iterator[bytes]:
        return self.real_chunks(self._file(path))

    def digest(self, path: str) -> int:
        found = self.digests.get(path)
        if found is None:
            try:
                found = self._real_digest(self._file(path))
            except Unreadable as error:
                self.faults[path] = error.cause
                found = xxh3_64_intdigest(error.cause.encode(), seed=1)
            self.digests[path] = found
        return found

    def known_digests(self, paths: Sequence[str]) -> list[int | None]:
        return list(map(self.digests.get, paths))

    def learn(self, path: str, digest: int) -> None:
        if path not in self.digests:
            self.digests[path] = digest
            self.remember(self._file(path), digest)

    def real_read(self, real: str, limit: int) -> bytes:
        content = self._kept.get(real)
        if content is not None and len(content) <= limit:
            return content
        if self.real_size(real) <= limit:
            pieces = []
            room = limit
            for piece in self._stream(real):
                pieces.append(piece)
                room -= len(piece)
                if room < 0:
                    break
            else:
                content = b"".join(pieces)
                if len(content) <= self._room:
                    self._room -= len(content)
                    self._kept[real] = content
                return content
        raise Unreadable(f"it is larger than the limit of {limit:,} bytes")

    def real_chunks(self, real: str) -> Iterator[bytes]:
        content = self._kept.get(real)
        if content is None:
            return self._stream(real)
        return (content[start : start + CHUNK_BYTES] for start in range(0, len(content), CHUNK_BYTES))

    def _hash(self, real: str) -> int:
        if self.real_size(real) <= limits.SOURCE_BYTES:
            return xxh3_64_intdigest(self.real_read(real, limits.SOURCE_BYTES))
        hasher = xxh3_64()
        for piece in self._stream(real):
            hasher.update(piece)
        return hasher.intdigest()

    def _file(self, path: str) -> str:
        """The real path of a regular file inside the root."""
        listing = self.listing
        real = path if path in listing.files and path not in listing.links else self._follow(path)
        mode = self.mode(real)
        if not S_ISREG(mode):
            raise Unreadable("it is not a regular file" if mode and not S_ISDIR(mode) else ABSENT)
        return real

    def _follow(self, path: str) -> str:
        """Resolve links one step at a time, so that nothing outside the root is ever looked at."""
        if "\0" in path:
            raise Unreadable(ABSENT)
        root = [part for part in self.root.split("/") if part]
        at = [] if path.startswith("/") else root.copy()
        ahead = path.split("/")[::-1]
        links: list[str] = []
        while ahead:
            part = ahead.pop()
            if part == "..":
                del at[-1:]
            elif part not in ("", "."):
                at.append(part)
                if part == ".git" or at[: len(root)] != root[: len(at)]:
                    break
                real = "/".join(at[len(root) :])
                if real and S_ISLNK(self.mode(real)):
                    links.append(real)
                    if len(links) > LINK_HOPS:
                        raise BadLink("it is a loop of links", links[0])
                    target = self.link_target(real)
                    del at[0 if target.startswith("/") else -1 :]
                    ahead += target.split("/")[::-1]
        else:
            if len(at) >= len(root):
                return "/".join(at[len(root) :])
        raise BadLink(OUTSIDE, links[0]) if links else Unreadable(OUTSIDE)

    @cached_property
    def _sorted(self) -> list[str]:
        return list(self.listing.files)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path in self.listing.files:
            index.setdefault(path.rpartition("/")[2], []).append(path)
        return index

    @cached_property
    def _hidden(self) -> set[str]:
        return {unseen.path for unseen in self.listing.unseen if unseen.reason != "outside"}


def below(paths: list[str], folder: str) -> list[str]:
    """Of sorted paths, those at any depth in the folder."""
    if not folder:
        return paths
    # "0" is the character after "/".
    return paths[bisect_left(paths, folder + "/") : bisect_left(paths, folder + "0")]


def lineage(path: str) -> Iterator[str]:
    """The path, then each folder above it, short of the root."""
    while path:
        yield path
        path = path.rpartition("/")[0]


def folders_of(paths: Collection[str]) -> set[str]:
    parents = {path.rpartition("/")[0] for path in paths}
    folders = {""}
    for parent in parents:
        while parent not in folders:
            folders.add(parent)
            parent = parent.rpartition("/")[0]
    return folders
