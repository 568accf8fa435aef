"""snapshottest's pools: Python modules of `snapshots['key'] = value`, which are parsed and never run."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import decode_source
from itertools import accumulate

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.measure import count_lines, measure_inline
from snapsize.pools import Pool
from snapsize.pools.stream import Stream, read_pool, unexpected

_SIGNS = re.compile(rb"snapshottest|\bsnapshots\[")
_STRING = re.compile(rb"(?s)[a-zA-Z]*(\"\"\"|'''|\"|')(?:\\\n)?(.*)\1")


def read(chunks: Iterator[bytes]) -> Pool:
    return read_pool(chunks, _SIGNS, _parse)


def _parse(stream: Stream) -> None:
    data = stream.peek(limits.SOURCE_BYTES + 1)
    if len(data) > limits.SOURCE_BYTES:
        raise Unreadable(f"it is over the limit of {limits.SOURCE_BYTES:,} bytes for a Python module")
    try:
        data = decode_source(data).encode()
    except (SyntaxError, ValueError, LookupError) as error:
        raise Unreadable(f"it cannot be decoded: {error}") from None
    starts = [0, 0, *accumulate(len(line) + 1 for line in data.split(b"\n"))]
    try:
        _add_entries(stream, data, starts)
    except SyntaxError as error:
        line = min(error.lineno or 1, len(starts) - 1)
        # The entries before the fault end at its line, or else where the entry that holds it begins.
        for end in (starts[line], data.rfind(b"\nsnapshots[", 0, starts[line]) + 1):
            with suppress(SyntaxError):
                _add_entries(stream, data[:end], starts)
                break
        raise unexpected(data[starts[line] :], line, f"valid Python: {error.msg}") from None


def _add_entries(stream: Stream, data: bytes, starts: list[int]) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(data.decode())
    except (ValueError, RecursionError, MemoryError) as error:
        raise Unreadable(f"it cannot be parsed: {str(error) or 'it is nested too deeply'}") from None
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Subscript(ast.Name("snapshots"), ast.Constant(str(key)))], value):
                end = starts[value.end_lineno or value.lineno] + (value.end_col_offset or 0)
                _add(
                    stream, key, statement.lineno, value, data[starts[value.lineno] + value.col_offset : end]
                )
            case (
                ast.Import()
                | ast.ImportFrom()
                | ast.Expr(ast.Constant())
                | ast.Assign([ast.Name("snapshots")], ast.Call(args=[], keywords=[]))
            ):
                pass
            case _:
                raise Unreadable("expected an entry", statement.lineno)


def _add(stream: Stream, key: str, line: int, value: ast.expr, source: bytes) -> None:
    text, lines, file = source.decode(), count_lines(source), None
    match value:
        case ast.Constant(str(text)) if string := _STRING.fullmatch(source):
            lines = count_lines(string[2])
        case ast.Call(ast.Name("FileSnapshot"), [ast.Constant(str(path))]):
            file = path.replace("\\", "/")
    stream.add(key.encode(errors="replace"), line, measure_inline(text, lines), file=file)
