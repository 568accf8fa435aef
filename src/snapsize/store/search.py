"""Which files contain a byte string, remembered by content."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Raw, msgpack
from xxhash import xxh3_64, xxh3_64_intdigest

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.store.tables import SPARE_ROWS, Tables
from snapsize.tree.protocol import Tree

_ANCHOR_BYTES = 5
_NOTHING = 0


class Search:
    """For each word: the corpus (a set of digests) that it was looked for in, and the digests that had it."""

    def __init__(self, tables: Tables) -> None:
        self._words = tables.table("words", dict[bytes, tuple[int, list[int]]])
        self._corpora = tables.table("corpora", dict[int, Raw])
        self._decoded: dict[int, set[int]] = {_NOTHING: set()}
        self.refused: dict[tuple[Tree, str], str] = {}
        """Files that had a digest, and then could not be read."""

    def find(self, tree: Tree, paths: Sequence[str], words: Sequence[bytes]) -> dict[bytes, list[str]]:
        digests = list(map(tree.digest, paths))
        examples = dict(zip(digests, paths, strict=True))
        hits: dict[bytes, set[int]] = {}
        by_corpus: dict[int, list[bytes]] = {}
        for word in dict.fromkeys(words):
            corpus, found = self._words.get(word) or (_NOTHING, [])
            if corpus not in self._corpora.rows:
                corpus, found = _NOTHING, []
            hits[word] = set(found)
            by_corpus.setdefault(corpus, []).append(word)
        for corpus, group in by_corpus.items():
            searched = self._corpus(corpus)
            if fresh := examples.keys() - searched:
                whole = self._search(tree, {digest: examples[digest] for digest in fresh}, group, hits)
                if whole:
                    worn = len(searched) > 2 * len(tree.paths) + SPARE_ROWS
                    self._remember(set(examples) if worn else searched | fresh, group, hits)
        wanted = set().union(*hits.values())
        places: dict[int, list[int]] = {}
        for place, digest in enumerate(digests):
            if digest in wanted:
                places.setdefault(digest, []).append(place)
        return {
            word: [paths[place] for place in sorted(p for digest in found for p in places.get(digest, ()))]
            for word, found in hits.items()
        }

    def _corpus(self, name: int) -> set[int]:
        if name not in self._decoded:
            self._decoded[name] = msgpack.decode(self._corpora.rows[name], type=set[int])
        return self._decoded[name]

    def _remember(self, searched: set[int], words: list[bytes], hits: dict[bytes, set[int]]) -> None:
        encoded = msgpack.encode(searched)
        name = xxh3_64_intdigest(encoded)
        self._decoded[name] = searched
        self._corpora.put(name, Raw(encoded))
        for word in words:
            self._words.put(word, (name, list(hits[word] & searched)))

    def tidy(self) -> None:
        """Corpora are large, so only those of the latest words are kept."""
        if self._corpora.changed:
            rows = self._words.rows
            self._corpora.used = {rows[word][0] for word in self._words.used if word in rows}
            self._corpora.keep(self._corpora.used)

    def _search(
        self, tree: Tree, files: dict[int, str], words: list[bytes], hits: dict[bytes, set[int]]
    ) -> bool:
        """Returns whether every file still had the content that its digest stands for."""
        families = _families(words)
        overlap = max(map(len, words))
        whole = True
        for digest, path in files.items():
            if path in tree.faults:
                continue
            try:
                if tree.size(path) <= limits.SOURCE_BYTES:
                    content = tree.read(path, limits.SOURCE_BYTES)
                    found, actual = _words_in(content, families), xxh3_64_intdigest(content)
                else:
                    found, actual = _words_in_stream(tree.chunks(path), families, overlap)
            except Unreadable as error:
                self.refused[tree, path] = error.cause
                whole = False
                continue
            whole = whole and actual == digest
            for word in found:
                hits[word].add(digest)
        return whole


_Families = list[tuple[bytes, list[bytes]]]


def _words_in(content: bytes, families: _Families) -> list[bytes]:
    return [word for anchor, words in families if anchor in content for word in words if word in content]


def _words_in_stream(pieces: Iterable[bytes], families: _Families, overlap: int) -> tuple[list[bytes], int]:
    hasher = xxh3_64()
    found: set[bytes] = set()
    window = b""
    for piece in pieces:
        hasher.update(piece)
        window = window[-overlap:] + piece
        found.update(_words_in(window, families))
    return list(found), hasher.intdigest()


def _families(words: list[bytes]) -> _Families:
    """Group words by a part that they share, so that one pass over a file rules out the whole group."""
    parts = {
        word: [word[start : start + _ANCHOR_BYTES] for start in range(len(word) - _ANCHOR_BYTES + 1)]
        or [word]
        for word in words
    }
    counts = Counter(part for own in parts.values() for part in set(own))
    groups: dict[bytes, list[bytes]] = {}
    for word, own in parts.items():
        groups.setdefault(max(own, key=lambda part: (counts[part], part)), []).append(word)
    return [(anchor if len(group) > 1 else group[0], group) for anchor, group in groups.items()]
