"""The least that a cold scan of a Python tree must do: list, read, search, and parse in two processes.

Run it in the tree. It imports nothing else of this project, since its start-up is part of the figure.
"""

import os
import sys

import tree_sitter
import tree_sitter_python

_WORDS = (b"snapshot", b"snap_compare", b"_regression", b"approvaltests", b"expecttest")


def _sources_naming_a_matcher() -> list[bytes]:
    with os.popen("git ls-files -z '*.py'") as listing:
        paths = listing.read().split("\0")[:-1]
    sources = []
    for path in filter(os.path.isfile, paths):
        with open(path, "rb") as file:
            source = file.read()
        if any(word in source for word in _WORDS):
            sources.append(source)
    return sources


def _equal_halves(sources: list[bytes]) -> tuple[list[bytes], list[bytes]]:
    halves: tuple[list[bytes], list[bytes]] = ([], [])
    lead = 0
    for source in sorted(sources, key=len, reverse=True):
        halves[lead > 0].append(source)
        lead += -len(source) if lead > 0 else len(source)
    return halves


def main() -> None:
    first, second = _equal_halves(_sources_naming_a_matcher())
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
    child = os.fork()
    for source in first if child else second:
        parser.parse(source)
    if child and os.waitpid(child, 0)[1]:
        sys.exit("the second process failed")
    os._exit(0)


if __name__ == "__main__":
    main()
