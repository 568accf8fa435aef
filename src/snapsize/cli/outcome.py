"""What a command hands back for the entry point to write."""

from typing import TYPE_CHECKING, NamedTuple

from snapsize.errors import CannotMeasure
from snapsize.report import safe

if TYPE_CHECKING:
    from snapsize.store import Store

PASSED, FAILED, NOT_MEASURED = 0, 1, 2


class Outcome(NamedTuple):
    status: int
    stdout: str = ""
    stderr: str = ""
    store: "Store | None" = None
    """Given when the outcome may be replayed: it rests on what this store saw, and has no side effect."""


def refusal(error: CannotMeasure) -> Outcome:
    return Outcome(NOT_MEASURED, stderr=f"snapsize: {safe.paragraph(str(error))}\n")
