"""Where the reader of a report stands, and what their terminal shows."""

import os

from snapsize.model.recording import Location, Recording
from snapsize.report import safe
from snapsize.report.paint import PLAIN, Paint


class View:
    __slots__ = ("_cwd", "_root", "_shown", "arguments", "at_root", "paint")

    def __init__(self, root: str, cwd: str, paint: Paint = PLAIN, arguments: tuple[str, ...] = ()) -> None:
        self._root = root
        self._cwd = cwd
        self._shown: dict[str, str] = {}
        self.at_root = root == cwd
        self.paint = paint
        self.arguments = arguments
        """The paths and ceilings of this run, for a suggested command to repeat."""

    def path(self, path: str) -> str:
        """A path from the root, as one from the current folder that is safe at the start of a line."""
        shown = self._shown.get(path)
        if shown is None:
            shown = path if self.at_root else os.path.relpath(os.path.join(self._root, path), self._cwd)
            if shown[:1].isspace() or shown.startswith("::"):
                shown = f"./{shown}"
            shown = self._shown[path] = safe.plain(shown.replace(os.sep, "/"))
        return shown

    def place(self, location: Location) -> str:
        return f"{self.path(location.path)}:{location.line}:{location.column}"

    def recording(self, recording: Recording) -> str:
        path = self.path(recording.path)
        if recording.kind == "inline" and recording.sites and recording.sites[0].test:
            return f'{path}:{recording.line} in "{safe.plain(recording.sites[0].test)}"'
        if recording.key is not None:
            return f'{path}:{recording.line} "{safe.plain(recording.key)}"'
        return f"{path}:{recording.line}" if recording.kind == "inline" else path
