"""The two ways in which work stops early."""


class CannotMeasure(Exception):
    """The run has no answer: exit status 2. The message names the file and the cause."""


class Unreadable(Exception):
    """One file has no answer, and the run goes on. The message is the cause, without the path."""

    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(cause, line)
        self.cause = cause
        self.line = line
