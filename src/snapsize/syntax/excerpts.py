"""Look at a file's bytes without a parse."""

from collections.abc import Iterable, Iterator


def surroundings(data: bytes, needles: Iterable[bytes], reach: int) -> Iterator[bytes]:
    """The bytes around each place where a needle stands, so that a slow pattern has little to search."""
    for needle in needles:
        at = data.find(needle)
        while at >= 0:
            yield data[max(at - reach, 0) : at + len(needle) + reach]
            at = data.find(needle, at + len(needle))
