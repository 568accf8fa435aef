"""Read snapsize's own TOML files strictly. Every fault is a CannotMeasure that names the file."""

import os
import re
import stat
from typing import Any, TypeVar

import msgspec

from snapsize.errors import CannotMeasure
from snapsize.limits import SETTINGS_BYTES

T = TypeVar("T")

_WORDS = {
    "str": "a string",
    "int": "a whole number",
    "float": "a decimal number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


def read(path: str, root: str | None) -> bytes | None:
    """None when there is no such file. With a root, the file may not be a link that leads out of it."""
    if not os.path.lexists(path):
        return None
    if root is not None and not os.path.realpath(path).startswith(os.path.join(root, "")):
        raise CannotMeasure(f"{path}: is a link to a file outside the project root")
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise CannotMeasure(f"{path}: is not a regular file")
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > SETTINGS_BYTES:
                raise CannotMeasure(f"{path}: is larger than the limit of {SETTINGS_BYTES} bytes")
            return file.read()
    except OSError as error:
        raise CannotMeasure(f"{path}: {error.strerror}") from None


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise CannotMeasure(f"{name}: line {line} is not UTF-8, which TOML requires") from None


def parse(text: str, name: str) -> dict[str, Any]:
    # Compiled, and three times as fast as tomllib on a triage file of thousands of entries.
    import tomli

    try:
        return tomli.loads(text)
    except (ValueError, RecursionError) as error:
        raise CannotMeasure(f"{name}: not valid TOML: {error}") from None


def convert(table: object, kind: type[T], where: str) -> T:
    """Check a table against a Struct, and put any fault in TOML's words."""
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        fault, _, at = str(error).partition(" - at `$")
    key = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", at.strip(".`")).replace(".", ": ")
    raise CannotMeasure(": ".join(filter(None, (where, key, _in_toml_words(fault)))))


def _in_toml_words(fault: str) -> str:
    for theirs, ours in (
        ("Object contains unknown field", "unknown key"),
        ("Object missing required field", "needs the key"),
        ("Invalid enum value", "unknown value"),
    ):
        if fault.startswith(theirs):
            return ours + fault.removeprefix(theirs)
    fault = re.sub(r"`(\w+)(?: \| null)?`", lambda name: _WORDS.get(name[1], f"a {name[1]}"), fault)
    return fault[0].lower() + fault[1:]


def not_one_of(value: object, choices: tuple[str, ...]) -> str:
    return f'must be one of {", ".join(choices)}, not "{value}"'
