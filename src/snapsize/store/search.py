"""Which files contain a byte string, remembered by content."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from msgspec import Raw, msgpack
from xxhash import xxh3_64, xxh3_64_intdigest

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.store.tables import SPARE_ROWS, Tables
from snapsize.tree.protocol import Tree

_ANCHOR_BYTES = 5
_NOTHING = 0
_FILES_PER_TASK = 64
_BYTES_PER_WEIGHT = 100
"""Searching is about this much quicker than the analysis by which work is weighed."""

_Families = list[tuple[bytes, list[bytes]]]
_Found = tuple[int, list[bytes]] | str
"""The digest of what was read and the words in it, or the reason why nothing was."""
Compute = Callable[[Callable[[int], list[_Found]], type[list[_Found]], list[int]], list[list[_Found]]]


class _Files:
    """Paths by content. A scan searches the same ones many times over."""

    def __init__(self, paths: Sequence[str], digests: list[int]) -> None:
        self.paths = paths
        self.last = dict(zip(digests, range(len(digests)), strict=True))
        self._earlier: dict[int, list[int]] = {}
        if len(self.last) < len(digests):
            for place in set(range(len(digests))).difference(self.last.values()):
                self._earlier.setdefault(digests[place], []).append(place)

    def having(self, digests: set[int]) -> list[str]:
        places = [self.last[digest] for digest in digests if digest in self.last]
        places += [place for digest in self._earlier.keys() & digests for place in self._earlier[digest]]
        return [self.paths[place] for place in sorted(places)]


class Search:
    """For each word: the corpus (a set of digests) that it was looked for in, and the digests that had it."""

    def __init__(self, tables: Tables, compute: Compute) -> None:
        self._compute = compute
        self._files: dict[tuple[Tree, tuple[str, ...]], _Files] = {}
        self._words = tables.table("words", dict[bytes, tuple[int, list[int]]])
        self._corpora = tables.table("corpora", dict[int, Raw])
        self._decoded: dict[int, set[int]] = {_NOTHING: set()}
        self.refused: dict[tuple[Tree, str], str] = {}
        """Files that had a digest, and then could not be read."""

    def find(self, tree: Tree, paths: Sequence[str], words: Sequence[bytes]) -> dict[bytes, list[str]]:
        hits: dict[bytes, set[int]] = {}
        by_corpus: dict[int, list[bytes]] = {}
        for word in dict.fromkeys(words):
            corpus, found = self._words.get(word) or (_NOTHING, [])
            if corpus not in self._corpora.rows:
                corpus, found = _NOTHING, []
            hits[word] = set(found)
            by_corpus.setdefault(corpus, []).append(word)
        key = (tree, tuple(paths))
        done: set[int] = set()
        if key not in self._files:
            self._files[key], done = self._identify(tree, key[1], hits)
        files = self._files[key]
        for corpus, group in by_corpus.items():
            searched = self._corpus(corpus)
            if fresh := files.last.keys() - searched:
                waiting = {paths[files.last[digest]]: digest for digest in fresh - done}
                if self._search(tree, waiting, group, hits):
                    worn = len(searched) > 2 * len(tree.paths) + SPARE_ROWS
                    self._remember(set(files.last) if worn else searched | fresh, group, hits)
        return {word: files.having(found) for word, found in hits.items()}

    def _identify(
        self, tree: Tree, paths: Sequence[str], hits: dict[bytes, set[int]]
    ) -> tuple[_Files, set[int]]:
        """A file that must be read for its digest is searched on the way. Also returns those digests."""
        known = tree.known_digests(paths)
        unknown = [path for path, digest in zip(paths, known, strict=True) if digest is None]
        done = set()
        for path, found in zip(unknown, self._read(tree, unknown, list(hits)), strict=True):
            if not isinstance(found, str):
                digest, words = found
                tree.learn(path, digest)
                done.add(digest)
                for word in words:
                    hits[word].add(digest)
        digests = [digest or tree.digest(path) for path, digest in zip(paths, known, strict=True)]
        return _Files(paths, digests), done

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
        self, tree: Tree, files: dict[str, int], words: list[bytes], hits: dict[bytes, set[int]]
    ) -> bool:
        """Returns whether every file still had the content that its digest stands for."""
        paths = [path for path in files if path not in tree.faults]
        whole = True
        for path, found in zip(paths, self._read(tree, paths, words), strict=True):
            if isinstance(found, str):
                self.refused[tree, path] = found
                whole = False
            else:
                whole = whole and found[0] == files[path]
                for word in found[1]:
                    hits[word].add(files[path])
        return whole

    def _read(self, tree: Tree, paths: list[str], words: list[bytes]) -> list[_Found]:
        if not paths:
            return []
        families = _families(words)
        overlap = max(map(len, words))
        sizes = list(map(tree.size, paths))
        starts = range(0, len(paths), _FILES_PER_TASK)

        def read(path: str, size: int) -> _Found:
            try:
                if size > limits.SOURCE_BYTES:
                    return _words_in_stream(tree.chunks(path), families, overlap)
                content = tree.read(path, limits.SOURCE_BYTES)
            except Unreadable as error:
                return error.cause
            return xxh3_64_intdigest(content), _words_in(content, families)

        def run(number: int) -> list[_Found]:
            part = slice(starts[number], starts[number] + _FILES_PER_TASK)
            return list(map(read, paths[part], sizes[part]))

        weights = [sum(sizes[start : start + _FILES_PER_TASK]) // _BYTES_PER_WEIGHT for start in starts]
        return [found for part in self._compute(run, list[_Found], weights) for found in part]


def _words_in(content: bytes, families: _Families) -> list[bytes]:
    return [word for anchor, words in families if anchor in content for word in words if word in content]


def _words_in_stream(pieces: Iterable[bytes], families: _Families, overlap: int) -> _Found:
    hasher = xxh3_64()
    found: set[bytes] = set()
    window = b""
    for piece in pieces:
        hasher.update(piece)
        window = window[-overlap:] + piece
        found.update(_words_in(window, families))
    return hasher.intdigest(), list(found)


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
