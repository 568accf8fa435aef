"""Get valid code that the grammar rejects past the parser, by blanking what has no effect at run time."""

import re

from tree_sitter import Parser, Tree

_TYPE_IMPORT = rb"""\bimport\(\s*['"][^'"\n]*['"]\s*\)"""
_REJECTED: tuple[tuple[bytes, bytes], ...] = (
    # A type that names a module: `f<typeof import("a")>()`, `import("a").B[]`.
    (rb"(?<=typeof )" + _TYPE_IMPORT + rb"|" + _TYPE_IMPORT + rb"(?=\.[A-Z])", b"_"),
    (rb"""\bexport\s+type\s+\*[^'";]{0,200}['"][^'"\n]*['"]""", b" "),
    # Type arguments of a tagged template: test.each<Row>`...`, styled.div<{ size: number }>`...`
    (rb"(?<=[\w)])<(?:(?:Array<)?\{(?:(?!\}>)[^`]){0,1000}\}>?|[A-Za-z\[][^`;=\n]{0,200}?)>(?=`)", b" "),
    (rb"\x00", b" "),
    (rb"\busing(?= \w+:)", b"const"),
    (rb"(?<=abstract )override", b" "),
    # Import attributes on a re-export, and in their older spelling.
    (rb"""(?<=['"]) (?:with|assert) ?\{\s*type:[^{}]{0,80}\}""", b" "),
    (rb"(?<=[<,])\s*(?:in out|in|out)(?= [A-Z])", b" "),
    (rb"(?<=import )(?:defer|source)(?= (?:\*|\w+ from))", b" "),
    # An escape that only a tagged template may hold.
    (rb"\\(?=u(?![\da-fA-F]{4}|\{[\da-fA-F]+\})|x(?![\da-fA-F]{2}))", b"_"),
    # A bare ampersand in JSX text or in an attribute's string.
    (rb"(?<![&\s])&(?![&\s])|(?<=\w )&(?= \w[^<>{}();]{0,200}<)", b"|"),
)


def repaired(parser: Parser, data: bytes, tree: Tree) -> Tree:
    """Offsets are kept, so text is still read from the original bytes."""
    blanked = data
    for pattern, filler in _REJECTED:
        blanked = _blank(blanked, pattern, filler)
    return tree if blanked == data else parser.parse(blanked)


def _blank(data: bytes, pattern: bytes, filler: bytes) -> bytes:
    return re.sub(pattern, lambda match: (filler * len(match[0]))[: len(match[0])], data)
