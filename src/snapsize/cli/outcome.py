"""What a command hands back for the entry point to write."""

from typing import NamedTuple

from snapsize.errors import CannotMeasure
from snapsize.report import safe

PASSED, FAILED, NOT_MEASURED = 0, 1, 2


class Outcome(NamedTuple):
    status: int
    stdout: bytes = b""
    stderr: bytes = b""
    store: bool = False
    """The same tree, arguments, folder and kind of terminal always give this, and nothing else was written."""


def refusal(error: CannotMeasure) -> Outcome:
    return Outcome(NOT_MEASURED, stderr=f"snapsize: {safe.paragraph(str(error))}\n".encode())
