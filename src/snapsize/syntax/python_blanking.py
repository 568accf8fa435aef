"""A script: Python source in; out, as JSON, why it is invalid or a form of it that the grammar accepts.

Blanking keeps every byte offset and touches nothing that has a value at run time.
"""

import json
import re
import sys
from itertools import accumulate

import libcst
from libcst.metadata import MetadataWrapper, PositionProvider

_RECURSION_LIMIT = 20_000


def blanked(text: str) -> str:
    module = libcst.parse_module(text)
    starts = [0, 0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    characters = list(text)
    for node, span in MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider).items():
        start, end = starts[span.start.line] + span.start.column, starts[span.end.line] + span.end.column
        if (stand_in := _stand_in(type(node).__name__, text, start, end)) is not None:
            new, end = stand_in
            spaces = (" " * len(character.encode()) for character in text[start + len(new) : end])
            characters[start:end] = [*new, *spaces]
    return "".join(characters)


def _stand_in(kind: str, text: str, start: int, end: int) -> tuple[str, int] | None:
    """What to write at `start`, and how far to pad it. Kinds go by name, as older libcst lacks some."""
    match kind:
        case "TypeParameters":
            return "", end
        case "ParenthesizedWhitespace" if "snapsize:" not in text[start:end]:
            return "", end
        case "LazyImport" | "LazyImportFrom":
            keyword = "import" if kind == "LazyImport" else "from"
            return keyword, text.index(keyword, start) + len(keyword)
        case "StarredDictComp":
            stars = text.index("**", start)
            return text[start:stars] + "*", stars + 2
    return None


def _answer(text: str) -> dict[str, object]:
    try:
        return {"blanked": blanked(text)}
    except libcst.ParserSyntaxError as error:
        cause = re.sub(r"^\w+ error: | at byte range.*", "", error.message.partition("\n")[0])
        return {"line": error.raw_line, "cause": cause}
    except libcst.CSTValidationError as error:
        return {"line": 1, "cause": str(error)}


if __name__ == "__main__":
    sys.setrecursionlimit(_RECURSION_LIMIT)
    json.dump(_answer(sys.stdin.buffer.read().decode()), sys.stdout)
