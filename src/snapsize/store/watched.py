"""Note what a computation asks of a tree, and tell later whether the answers still hold."""

import gc
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from msgspec import Raw, msgpack
from xxhash import xxh3_64, xxh3_64_intdigest

from snapsize.errors import Unreadable
from snapsize.store.tables import Table
from snapsize.tree.protocol import Presence, Tree

T = TypeVar("T")

Fact = tuple[int, str, int]
"""A question, its subject and the answer."""

HAS, PRESENCE, UNDER, NAMED, DIGEST, REFUSAL, GROUP, NEVER = range(8)
_PRESENCES = ("listed", "ignored", "absent", "unseen")
SHARED_VALUES = 4_000
SHED_WEIGHT = 1_500_000
_MOST_WEIGHT = 7_500_000
"""A syntax tree and its facts take about 35 times the size of their source."""
_decode_facts = msgpack.Decoder(list[Fact]).decode


class Watched:
    """A question counts for the computation that is running, whichever one was handed this object."""

    def __init__(self, tree: Tree, groups: Table[int, Raw] | None = None) -> None:
        self._tree = tree
        self._groups: Table[int, Raw] = groups or Table({})
        self.new_groups: dict[int, Raw] = {}
        self._facts: set[Fact] = set()
        self._streams: list[Iterator[bytes]] = []
        self._shared: dict[Hashable, tuple[Any, Fact]] = {}
        self._weight = 0
        self._listings: dict[tuple[int, str], int] = {}
        self._true: set[Fact] = set()
        self._false: set[Fact] = set()

    def has(self, path: str) -> bool:
        answer = self._tree.has(path)
        self._facts.add((HAS, path, 1 if answer else 0))
        return answer

    def presence(self, path: str) -> Presence:
        answer = self._tree.presence(path)
        self._facts.add((PRESENCE, path, _PRESENCES.index(answer)))
        return answer

    def under(self, folder: str) -> Sequence[str]:
        self._facts.add((UNDER, folder, self._listing(UNDER, folder)))
        return self._tree.under(folder)

    def named(self, name: str) -> Sequence[str]:
        self._facts.add((NAMED, name, self._listing(NAMED, name)))
        return self._tree.named(name)

    def digest(self, path: str) -> int:
        answer = self._tree.digest(path)
        self._facts.add((DIGEST, path, answer))
        return answer

    def read(self, path: str, limit: int) -> bytes:
        try:
            content = self._tree.read(path, limit)
        except Unreadable as error:
            self._facts.add((REFUSAL, f"{limit} {path}", _hash(error.cause)))
            raise
        self._note_content(self._facts, path, xxh3_64_intdigest(content))
        return content

    def chunks(self, path: str) -> Iterator[bytes]:
        try:
            pieces = self._tree.chunks(path)
        except Unreadable:
            self.digest(path)
            raise
        stream = self._hashing(self._facts, path, pieces)
        self._streams.append(stream)
        # A reader that closes its iterator early must not stop the hashing.
        return (piece for piece in stream)

    def shared(self, key: Hashable, compute: Callable[["Watched"], T]) -> T:
        """Compute once for this tree. Its questions form a group, which a later scan checks once."""
        known = self._shared.get(key)
        if known is None:
            value, facts = self.record(compute)
            name = xxh3_64_intdigest(facts)
            self.new_groups[name] = Raw(facts)
            known = self._shared[key] = (value, (GROUP, "", name))
        self._facts.add(known[1])
        result: T = known[0]
        return result

    def make_room(self, weight: int) -> None:
        """Call before a task. A large tree drops its shared values, syntax trees above all, now and then."""
        self._weight += weight
        if self._weight > (SHED_WEIGHT if len(self._shared) > SHARED_VALUES else _MOST_WEIGHT):
            self._weight = weight
            self._shared.clear()
            gc.collect(1)

    def record(self, compute: Callable[["Watched"], T]) -> tuple[T, bytes]:
        """The value, and the encoded facts that it rests on."""
        outer_facts, outer_streams = self._facts, self._streams
        self._facts, self._streams = set(), []
        facts, streams = self._facts, self._streams
        try:
            value = compute(self)
        except BaseException:
            # The caller may catch it, and its result then rests on the same facts.
            outer_facts |= facts
            outer_streams += streams
            raise
        finally:
            self._facts, self._streams = outer_facts, outer_streams
        for stream in streams:
            with suppress(Unreadable):
                for _ in stream:
                    pass
        try:
            return value, msgpack.encode(sorted(facts))
        except UnicodeEncodeError:
            return value, msgpack.encode([(NEVER, "", 0)])

    def holds(self, encoded: Raw) -> bool:
        facts = _decode_facts(encoded)
        return self._true.issuperset(facts) or all(map(self._check, facts))

    def _check(self, fact: Fact) -> bool:
        if fact in self._true:
            return True
        if fact not in self._false and self._ask_again(*fact):
            self._true.add(fact)
            return True
        self._false.add(fact)
        return False

    def _ask_again(self, question: int, subject: str, answer: int) -> bool:
        tree = self._tree
        if question == HAS:
            return tree.has(subject) == answer
        if question == DIGEST:
            return tree.digest(subject) == answer
        if question == PRESENCE:
            return tree.presence(subject) == _PRESENCES[answer]
        if question in (UNDER, NAMED):
            return self._listing(question, subject) == answer
        if question == GROUP:
            group = self._groups.get(answer)
            return group is not None and self.holds(group)
        if question == REFUSAL:
            limit, _, path = subject.partition(" ")
            try:
                tree.read(path, int(limit))
            except Unreadable as error:
                return _hash(error.cause) == answer
        return False

    def _listing(self, question: int, subject: str) -> int:
        key = (question, subject)
        if key not in self._listings:
            paths = self._tree.under(subject) if question == UNDER else self._tree.named(subject)
            self._listings[key] = _hash("\0".join(paths))
        return self._listings[key]

    def _hashing(self, facts: set[Fact], path: str, pieces: Iterable[bytes]) -> Iterator[bytes]:
        hasher = xxh3_64()
        try:
            for piece in pieces:
                hasher.update(piece)
                yield piece
        except Unreadable:
            facts.add((NEVER, "", 0))
            raise
        self._note_content(facts, path, hasher.intdigest())

    def _note_content(self, facts: set[Fact], path: str, digest: int) -> None:
        # The digest is of the very bytes that were handed over, in case the file is being edited.
        facts.add((DIGEST, path, digest))
        self._tree.learn(path, digest)


def _hash(text: str) -> int:
    return xxh3_64_intdigest(text.encode())
