"""What the rest of snapsize may ask of a tree. Paths are relative to the project root, with `/`."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, Protocol

from snapsize.model.finding import TreeState
from snapsize.model.inventory import Unseen

Presence = Literal["listed", "ignored", "absent", "unseen"]
"""`unseen` is a path inside a submodule, or left out by a sparse checkout: neither there nor missing."""


class Files(Protocol):
    """The questions whose answers a cached result may depend on."""

    def has(self, path: str) -> bool:
        """Whether the path is listed. Never touches the disk."""

    def presence(self, path: str) -> Presence: ...

    def under(self, folder: str) -> Sequence[str]:
        """Every listed file below the folder, at any depth, sorted. The root is the empty string."""

    def named(self, name: str) -> Sequence[str]:
        """Every listed file with this last component, sorted."""

    def read(self, path: str, limit: int) -> bytes:
        """Raises Unreadable: past the limit, not a regular file, outside the root, or refused."""

    def chunks(self, path: str) -> Iterator[bytes]:
        """The content in bounded pieces, for a file of any size. Raises as `read` does."""


class Tree(Files, Protocol):
    @property
    def paths(self) -> Collection[str]:
        """Files that exist and are tracked or not ignored, in sorted order."""

    def size(self, path: str) -> int: ...

    def digest(self, path: str) -> int:
        """Of the content, or of the reason why it cannot be read. Reads only a file that changed."""

    def known_digests(self, paths: Sequence[str]) -> list[int | None]:
        """Reads nothing: None for a file that would have to be read."""

    def learn(self, path: str, digest: int) -> None:
        """Take the digest of content that the caller has just read, to save reading it again."""

    @property
    def faults(self) -> Mapping[str, str]:
        """Why each file that `digest` could not read was refused."""

    def state(self) -> TreeState: ...

    def unseen(self) -> Sequence[Unseen]: ...
