"""jest-file-snapshot: a file that the assertion names, or one named after the test."""

from __future__ import annotations

import re
from math import inf
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Stored
from snapsize.frameworks.javascript import jest_like, updating
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Use
from snapsize.frameworks.runner import Claim
from snapsize.resolve import paths, text
from snapsize.resolve.values import UNKNOWN, Number
from snapsize.runners.javascript import jest
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.store import Watched

_MATCHER = "toMatchFile"
_FOLDER = "__file_snapshots__"
_LONGEST_NAME = 100


def _without_reserved(part: str) -> str:
    return re.sub(r'[<>:"/\\|?*\x00-\x1f\x80-\x9f-]+', "-", part)


def _file_name(name: object) -> object:
    """As the filenamify package makes it."""
    if isinstance(name, str):
        plain = _without_reserved(re.sub(r"\A\.+", "-", name)).rstrip(".")
        plain = plain.strip("-") if len(plain) > 1 else plain
        plain += "-" * bool(re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d", plain))
        return re.sub(r"\s", "-", plain[:_LONGEST_NAME])
    # A hole may push the rest past the cut.
    start = text.parts_of(name)[0]
    known = _without_reserved(start).strip("-.")[:_LONGEST_NAME] if isinstance(start, str) else ""
    return text.concat(re.sub(r"\s", "-", known), UNKNOWN)


def _file(use: Use) -> None:
    session, call = use.session, use.call
    earlier = session.ordinal(_MATCHER, use.test, 0, use.test)
    if call.value(0) is not UNDEFINED:
        written = call.text(0)
        use.record(Stored(paths.resolved(session.working_folder(), written), written))
        return
    name: object = UNKNOWN
    if session.runner() is jest.RUNNER:
        name = text.across(_file_name, jest_like.joined_titles(use.test, " ", keep_empty=True))
    # The number counts every earlier assertion of any kind, so only its least value is known.
    number = Number(earlier if isinstance(earlier, int) else earlier.low, inf)
    extension = call.get(call.raw(1), "fileExtension")
    ending = "" if extension is UNDEFINED else call.ev.text(extension)
    path = text.concat(session.test_folder, f"/{_FOLDER}/", name, "-", number, ending)
    use.record(Stored(path, expects_match=True))


def _claim(files: Watched, path: str) -> Claim | None:
    folder = paths.folder_of(path)
    if paths.name_of(folder) != _FOLDER or paths.name_of(path).startswith("."):
        return None
    return Claim(None, jest_like.sources_in(files, paths.folder_of(folder)) or None)


RUNNER = JavaScriptRunner(
    name="jest-file-snapshot",
    host=jest.RUNNER,
    words=(_MATCHER,),
    needles=(_MATCHER,),
    matchers={_MATCHER: _file},
    delegates={f"jest-file-snapshot.{_MATCHER}": _MATCHER},
    markers=(_FOLDER,),
    claim=_claim,
    inspect=updating.as_host(jest.RUNNER),
)
