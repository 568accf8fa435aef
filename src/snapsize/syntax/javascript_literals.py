"""Decode JavaScript's strings and numbers."""

import re

_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_SIMPLE = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


def unescape(raw: bytes) -> str:
    text = raw.decode(errors="replace")
    if "\\" not in text:
        return text
    decoded = _ESCAPE.sub(_character, text)
    if "\\u" in text:
        # Two escapes may spell one character as a surrogate pair.
        return decoded.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return decoded


def _character(match: re.Match[str]) -> str:
    if match[4] is not None:
        return _SIMPLE.get(match[4], match[4])
    return chr(min(int(match[1] or match[2] or match[3], 16), 0x10FFFF))


def number(text: str) -> int | float:
    """Raises ValueError for a BigInt, which prints in more than one way."""
    text = text.replace("_", "")
    try:
        return int(text, 0)
    except ValueError:
        value = float(text)
        return int(value) if value.is_integer() and abs(value) < 2**53 else value
