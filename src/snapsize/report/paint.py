"""Colour, as the escape codes that start and end each style."""


class Paint:
    __slots__ = ("bold", "dim", "end", "green", "red", "severity", "yellow")

    def __init__(self, *, coloured: bool) -> None:
        self.end, self.bold, self.dim, self.red, self.green, self.yellow = (
            f"\x1b[{code}m" if coloured else "" for code in ("0", "1", "2", "1;31", "1;32", "1;33")
        )
        self.severity = {"error": self.red, "warning": self.yellow}


PLAIN = Paint(coloured=False)
COLOURED = Paint(coloured=True)
