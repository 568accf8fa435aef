"""Build strings that may have holes. Every function takes `str`, `Text`, `Unknown` or a `OneOf` of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import prod

from snapsize import limits
from snapsize.resolve.values import (
    TOO_MANY,
    UNKNOWN,
    Number,
    OneOf,
    PastLimit,
    Text,
    Unknown,
    one_of,
    options,
)

TOO_LONG = PastLimit(f"{limits.FOLDED_CHARACTERS:,} characters in a folded string")
Parts = tuple[str | Unknown, ...]


def parts_of(value: object) -> Parts:
    if isinstance(value, Text):
        return value.parts
    return (value,) if isinstance(value, (str, Unknown)) else (UNKNOWN,)


def across(operation: Callable[..., object], *values: object) -> object:
    """Apply an operation to every combination of the values' options."""
    if OneOf not in map(type, values):
        return operation(*values)
    choices = [options(value) for value in values]
    if prod(map(len, choices)) > limits.VALUES_PER_EXPRESSION:
        return TOO_MANY
    return one_of(operation(*combination) for combination in product(*choices))


def concat(*values: object) -> object:
    if (strings := known(values)) is not None and sum(map(len, strings)) <= limits.FOLDED_CHARACTERS:
        return "".join(strings)
    return across(_concat, *values)


def _concat(*values: object) -> object:
    merged: list[str | Unknown] = []
    length = 0
    for value in values:
        for part in parts_of(value):
            if not isinstance(part, str):
                merged.append(part)
                length += 1
            elif part:
                length += len(part)
                if merged and isinstance(merged[-1], str):
                    merged[-1] += part
                else:
                    merged.append(part)
        if length > limits.FOLDED_CHARACTERS:
            return TOO_LONG
    return Text(tuple(merged)) if len(merged) > 1 else merged[0] if merged else ""


def join(separator: object, values: Iterable[object]) -> object:
    return concat(*[piece for value in values for piece in (separator, value)][1:])


def convert(value: object, change: Callable[[str], str]) -> object:
    """Apply a character-by-character change to the known parts."""
    return across(
        lambda one: _concat(*(change(p) if isinstance(p, str) else p for p in parts_of(one))), value
    )


def holes(value: object) -> list[Unknown]:
    return [part for option in options(value) for part in parts_of(option) if isinstance(part, Unknown)]


def most_general(value: object) -> object:
    """One option that is nothing but holes covers all the others."""
    return next(
        (each for each in options(value) if not any(isinstance(p, str) for p in parts_of(each))), value
    )


def has_run_time_hole(value: object) -> bool:
    """Whether anything but a counter is unknown in it."""
    return any(not isinstance(hole, Number) for hole in holes(value))


def shown(value: object) -> str:
    """For a message, with each hole written as an interpolation."""
    return " or ".join(
        "".join(p if isinstance(p, str) else "${" + p.expression + "}" for p in parts_of(option))
        for option in options(value)[:8]
    )


def starred(value: object) -> str:
    """A stable spelling, with `*` for each hole."""
    if isinstance(value, str):
        return value
    return "".join(part if isinstance(part, str) else "*" for part in parts_of(value))


def known(values: Sequence[object]) -> list[str] | None:
    """The values, if every one is a proven string."""
    strings = [value for value in values if isinstance(value, str)]
    return strings if len(strings) == len(values) else None
