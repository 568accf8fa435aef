"""The one place that says how large a value is, and gives the digest that follows it through a move."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec import Struct
from xxhash import xxh3_64, xxh3_64_intdigest

from snapsize.errors import Unreadable
from snapsize.model.recording import Recording, Site
from snapsize.tree.protocol import Files

LFS_CAUSE = "it is a Git LFS pointer, and its content is not in the tree"

# Git calls a file binary, and shows no diff for it, when this many bytes hold a NUL.
_OPENING_BYTES = 8000
_LFS_POINTER = (
    rb"version https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*oid (\S+)\r?\nsize (\d{1,19})\s*\Z"
)
_BINARY_NAME = (
    r"(?i).*\.(?:a?png|avif|bmp|gif|heic|ico|jpe?g|jxl|tiff?|webp|mov|mp[34]|ogg|wav|webm|[ot]tf|woff2?"
    r"|pdf|docx|pptx|xlsx|arrow|feather|h5|np[yz]|parquet|pickle|pkl|bin|wasm|gz|tar|zip|zst)"
)
_INDENT = re.compile(rb"\n[ \t]*+(?=[^\n])")


class Measure(Struct, frozen=True, array_like=True, gc=False):
    lines: int
    bytes: int
    digest: int


class Tally:
    """The size and digest of a value that arrives in pieces."""

    __slots__ = ("_hash", "breaks", "size")

    def __init__(self) -> None:
        self._hash = xxh3_64()
        self.breaks = 0
        self.size = 0

    def add(self, piece: bytes, breaks: int | None = None) -> None:
        """Counting line breaks is the slow part, so a caller that knows their number passes it."""
        self._hash.update(piece)
        self.breaks += piece.count(b"\n") if breaks is None else breaks
        self.size += len(piece)

    def measure(self) -> Measure:
        return Measure(self.breaks + 1 if self.size else 0, self.size, self._hash.intdigest())


def count_lines(raw: bytes) -> int:
    """Lines in a literal's body, without a first or last one that holds only the delimiter."""
    last = raw.rfind(b"\n")
    if last < 0:
        return 1 if raw else 0
    return raw.count(b"\n") + 1 - raw.startswith(b"\n") - (not raw[last + 1 :].strip(b" \t"))


def measure_inline(text: str, source_lines: int) -> Measure:
    """Measure a decoded string, or the source text of a value that is not a string."""
    value = text.encode(errors="surrogatepass")
    if b"\r" in value:
        value = value.replace(b"\r\n", b"\n")
    lines = count_lines(value)
    last = value.rfind(b"\n")
    if last >= 0:
        if not value[last + 1 :].strip(b" \t"):
            value = value[:last]
        # Indentation after an escaped line break belongs to the value, not to the code around it.
        if source_lines > 1 or value.startswith(b"\n"):
            value = _dedent(value).removeprefix(b"\n")
    return Measure(max(lines, source_lines), len(value), xxh3_64_intdigest(value))


def _dedent(value: bytes) -> bytes:
    """Text on the opening delimiter's line has no indentation of its own, and takes no part."""
    first = _INDENT.search(value)
    if first is None:
        return value
    # Nearly always the first or the last line is the shallowest, and one count proves it.
    last = _INDENT.match(value, value.rfind(b"\n")) or first
    indent = min(first[0], last[0], key=len)
    if value.count(indent) == value.count(b"\n"):
        return value.replace(indent, b"\n")
    width = min(map(len, _INDENT.findall(value))) - 1
    return re.sub(rb"\n[ \t]{1,%d}" % width, b"\n", value) if width else value


def opening(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Enough of a file to tell what kind it is, and the whole file again, less a text's BOM."""
    head = b""
    for chunk in chunks:
        head += chunk
        if len(head) >= _OPENING_BYTES:
            break
    start = head[:_OPENING_BYTES]
    return start, chain((head if b"\0" in start else head.removeprefix(BOM_UTF8),), chunks)


def is_binary(head: bytes) -> bool:
    """Raises Unreadable for UTF-16, which would otherwise pass as a binary file with no ceiling."""
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise Unreadable("it is saved as UTF-16, not UTF-8")
    return b"\0" in head


def lfs_pointer(head: bytes) -> re.Match[bytes] | None:
    """The match holds the object's id and its size."""
    return re.match(_LFS_POINTER, head) if head.startswith(b"version ") else None


def with_plain_line_ends(chunks: Iterable[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        chunk, held = held + chunk, b""
        if b"\r" in chunk:
            chunk = chunk.replace(b"\r\n", b"\n")
            if chunk.endswith(b"\r"):
                chunk, held = chunk[:-1], b"\r"
        if chunk:
            yield chunk
    if held:
        yield held


def measure_file(files: Files, path: str, sites: tuple[Site, ...] = ()) -> Recording:
    """Measure a whole file of any size. Raises Unreadable."""
    head, chunks = opening(files.chunks(path))
    if pointer := lfs_pointer(head):
        if not re.fullmatch(_BINARY_NAME, path):
            raise Unreadable(LFS_CAUSE)
        return Recording("binary", path, None, 1, None, int(pointer[2]), xxh3_64_intdigest(pointer[1]), sites)
    tally = Tally()
    if is_binary(head):
        for chunk in chunks:
            tally.add(chunk, 0)
        return Recording("binary", path, None, 1, None, tally.size, tally.measure().digest, sites)
    chunk = b""
    for chunk in with_plain_line_ends(chunks):
        tally.add(chunk)
    size = tally.measure()
    return Recording(
        "file", path, None, 1, size.lines - chunk.endswith(b"\n"), size.bytes, size.digest, sites
    )
