"""A progress bar on standard error, for a scan long enough to be noticed."""

from time import monotonic
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE_SECONDS = 1.0
_FRAME_SECONDS = 0.1


class ProgressBar:
    def __init__(self) -> None:
        self._next_frame = monotonic() + PATIENCE_SECONDS
        self._display: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._display:
            self._display.stop()

    def update(self, done: int, total: int) -> None:
        if monotonic() < self._next_frame:
            return
        if self._display is None:
            self._display = _display(done, total)
            self._display.start()
        else:
            self._display.update(self._display.task_ids[0], completed=done, total=total, refresh=True)
        self._next_frame = monotonic() + _FRAME_SECONDS


def _display(done: int, total: int) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn

    # No refresh thread: the scan may fork workers while the bar is showing.
    display = Progress(
        "Measuring",
        BarColumn(),
        TaskProgressColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    display.add_task("", completed=done, total=total)
    return display
