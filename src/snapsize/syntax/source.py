"""One parsed file: its facts, and the questions about its text that every language answers alike."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar, Literal

from tree_sitter import Node, Tree

from snapsize.syntax.facts import Call, Code, Fact, Name

Use = Literal["code", "text", "damaged"]

_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$") | frozenset(
    range(128, 256)
)
_WORD = re.compile(rb"[\w$\x80-\xff]+")
_WRITE = re.compile(rb"\s*(?:[-+*/|?]{0,2}=(?![=>])|\+\+|--)")
_PREFIX = 5
_DIRECTIVE = re.compile(r"(?://+|/\*+|#+)[\s*]*snapsize:(.*?)(?:\*/)?\Z", re.DOTALL)


class Source(ABC):
    """`data` is UTF-8 with `\\n` line ends and no BOM. Every offset is a byte offset into it."""

    text_nodes: ClassVar[frozenset[str]]
    """Kinds of syntax node that hold a string's characters."""
    statement_lists: ClassVar[frozenset[str]]
    """Kinds of syntax node whose children are statements."""
    mutation_after: ClassVar[re.Pattern[bytes]]
    """What follows a name whose contents are changed."""
    mutation_before: ClassVar[re.Pattern[bytes]]
    """What comes before one."""

    def __init__(self, data: bytes, tree: Tree, broken: tuple[int, str] | None = None) -> None:
        self.data = data
        self.broken = broken
        """The line and the cause, when the file is known to be invalid as a whole."""
        self._root = tree.root_node
        self.has_damage = self._root.has_error
        self.body = Code(0, len(data), self._lower, self._root)
        """Lowers to a `Block`."""
        self._words: dict[bytes, dict[bytes, list[int]]] = {}
        self._answers: dict[tuple[str, str, Code], bool] = {}
        self._cursor = (0, 1)

    @abstractmethod
    def _lower(self, node: Node) -> Fact: ...

    @abstractmethod
    def is_rebound(self, name: str, start: int, end: int) -> bool:
        """Whether a variable declared for this span is assigned where no `Assign` statement of its own
        function shows it: from a nested function, or in the middle of an expression."""

    def is_mutated(self, name: str, start: int, end: int) -> bool:
        """Whether this span changes the contents of the list or object that the name holds."""
        data, length = self.data, len(name.encode())
        after, before = self.mutation_after, self.mutation_before
        return any(
            after.match(data, at + length) or before.search(data, max(0, at - 40), at)
            for at in self.occurrences_within(name, start, end)
        )

    @abstractmethod
    def may_exit(self, code: Code) -> bool:
        """Whether a `flow` statement may hold an `Exit`, or skip the test. A false yes only costs time."""

    def remembered(self, question: Callable[[str, int, int], bool], name: str, span: Code) -> bool:
        """A helper is run once for each test that calls it, and asked the same things each time."""
        key = (question.__name__, name, span)
        if key not in self._answers:
            self._answers[key] = question(name, span.start, span.end)
        return self._answers[key]

    def set_elsewhere(self, block: Code) -> dict[str, list[Code]]:
        """Variables that a block declares with no value, and the values that are later assigned to each."""
        return {}

    def _code(self, node: Node) -> Code:
        return Code(node.start_byte, node.end_byte, self._lower, node)

    def _name(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode(errors="replace")

    def text(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="replace")

    def occurrences(self, word: str) -> list[int]:
        """Where the word stands whole, in code or not. Words that begin alike share one pass."""
        wanted = word.encode()
        prefix = wanted[:_PREFIX]
        found = self._words.get(prefix)
        if found is None:
            found = self._words[prefix] = {}
            data = self.data
            at = data.find(prefix)
            while at >= 0 and (match := _WORD.match(data, at)):
                if at == 0 or data[at - 1] not in _WORD_BYTES:
                    found.setdefault(match[0], []).append(at)
                at = data.find(prefix, match.end())
        return found.get(wanted, [])

    def occurrences_within(self, word: str, start: int, end: int) -> list[int]:
        found = self.occurrences(word)
        return found[bisect_left(found, start) : bisect_left(found, end)]

    def uses_within(self, word: str, start: int, end: int) -> list[int]:
        """As `occurrences_within`. A language may leave out those that are only text."""
        return self.occurrences_within(word, start, end)

    def import_positions(self, specifier: str, names: Sequence[str]) -> Iterator[int]:
        """Where these names, or the module that an import writes so, enter the file."""
        for match in re.finditer(re.escape(specifier.encode()) + rb"(?![\w./-])", self.data):
            yield match.start()

    def quotes(self, text: str) -> bool:
        """Whether the text stands in one of the file's strings."""
        return text.encode() in self.data and any(
            self.is_string_at(match.start()) for match in re.finditer(re.escape(text.encode()), self.data)
        )

    def handed_to(self, name: str, span: Code) -> Iterator[tuple[str, int]]:
        """Each plainly named function that the span passes a variable to, and the argument's position."""
        length = len(name.encode())
        for at in self.occurrences_within(name, span.start, span.end):
            if self.data[at + length : at + length + 1] not in b",)":
                continue
            node = self._root.descendant_for_byte_range(at, at + length)
            holder = node and node.parent and node.parent.parent
            if (
                holder
                and isinstance(call := self._lower(holder), Call)
                and isinstance(callee := call.callee.fact(), Name)
            ):
                yield from ((callee.name, n) for n, each in enumerate(call.arguments) if each.start == at)

    def member_writes(self, name: str) -> int:
        """How many places assign to a member of this name, on any object."""
        data, length = self.data, len(name.encode())
        return sum(
            data[at - 1 : at] == b"." and bool(_WRITE.match(data, at + length))
            for at in self.occurrences(name)
        )

    def use_at(self, start: int, length: int) -> Use:
        """How a word is used. A string that holds nothing else counts as code: it may name a member."""
        node = self._root.descendant_for_byte_range(start, start + length)
        if node is None or node.type == "comment":
            return "text"
        if self.has_damage and self._in_damage(node):
            return "damaged"
        whole = node.end_byte - node.start_byte == length
        return "code" if whole and not self._is_mere_mention(node) else "text"

    def _is_mere_mention(self, name: Node) -> bool:
        """Whether a word is only compared with, or names something that is hot only if its own code is."""
        return False

    def looks_used(self, start: int, length: int) -> bool:
        """Judging by its neighbours alone, whether a word is read as a member, or called."""
        before, after = self.data[max(start - 2, 0) : start], self.data[start + length : start + length + 1]
        return before.endswith(b".") or before.startswith(b"[") or after in (b"(", b".")

    def is_string_at(self, start: int) -> bool:
        node = self._root.descendant_for_byte_range(start, start + 1)
        return node is not None and node.type in self.text_nodes

    def _in_damage(self, node: Node) -> bool:
        outer: Node | None = self._root
        while outer is not None and outer.has_error:
            if outer.is_error or ((last := outer.child(outer.child_count - 1)) and last.is_missing):
                return True
            outer = outer.child_with_descendant(node) if outer != node else None
        # What follows a member's name is its arguments.
        following = node.parent and node.parent.next_sibling
        return following is not None and following.has_error and following.start_byte == node.end_byte

    def place(self, offset: int) -> tuple[int, int]:
        """The line, and the column in characters."""
        data = self.data
        last, line = self._cursor
        line += data.count(b"\n", last, offset) if offset >= last else -data.count(b"\n", offset, last)
        self._cursor = (offset, line)
        before = data[data.rfind(b"\n", 0, offset) + 1 : offset]
        return line, len(before if before.isascii() else before.decode(errors="replace")) + 1

    def directives(self) -> Iterator[tuple[int, str, int, int]]:
        """Each `snapsize:` comment: its offset, its text, and the first and last line that it speaks for."""
        seen = set()
        for at in self.occurrences("snapsize"):
            node = self._root.descendant_for_byte_range(at, at + 1)
            if node is None or node.type != "comment" or node.start_byte in seen:
                continue
            seen.add(node.start_byte)
            if match := _DIRECTIVE.match(self._name(node)):
                text = " ".join(
                    line.strip(" \t*") if n else line for n, line in enumerate(match[1].split("\n"))
                )
                yield node.start_byte, text.strip(), *self._lines_spoken_for(node)

    def _lines_spoken_for(self, comment: Node) -> tuple[int, int]:
        line = self.place(comment.start_byte)[0]
        if self.data[self.data.rfind(b"\n", 0, comment.start_byte) + 1 : comment.start_byte].strip():
            return line, line
        node = comment
        while node.type == "comment":
            following = re.compile(rb"\S").search(self.data, node.end_byte)
            leaf = following and self._root.descendant_for_byte_range(*following.span())
            if not leaf:
                return line, line
            node = leaf
        while (
            (parent := node.parent)
            and parent.start_byte == node.start_byte
            and parent.type not in self.statement_lists
        ):
            node = parent
        return self.place(node.start_byte)[0], self.place(node.end_byte)[0]
