"""Keep text from a scanned tree as text, for a terminal and for a CI log."""

import re

# Controls, line separators, direction overrides, and the surrogates that stand for undecodable bytes.
_UNSAFE = r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
# GitHub and Azure runners obey these anywhere in a line.
_LOG_COMMAND = r"(##(?:vso)?)\["


def plain(text: str) -> str:
    """One line that shows every character and triggers nothing."""
    if not text.isprintable():
        text = re.sub(_UNSAFE, lambda found: ascii(found[0])[1:-1], text)
    return re.sub(_LOG_COMMAND, r"\1\\[", text) if "##" in text else text


def line_start(text: str) -> str:
    """As `plain`, for text that opens a line, where GitHub takes `::` for a command."""
    text = plain(text)
    return text.replace("::", "\\::", 1) if text.lstrip().startswith("::") else text


def paragraph(text: str) -> str:
    return "\n".join(map(line_start, text.split("\n")))


def json_text(document: str) -> str:
    """The same JSON value, with everything unsafe written as an escape."""
    if not document.isascii() or "\x7f" in document:
        document = re.sub(rf"{_UNSAFE}(?<!\n)", lambda found: f"\\u{ord(found[0]):04x}", document)
    return re.sub(_LOG_COMMAND, r"\1\\u005b", document) if "##" in document else document
