"""Call git so that the scanned repository can neither run a program nor be written to."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from snapsize import limits
from snapsize.errors import CannotMeasure

# A scan that takes over an earlier census may never start git.
if TYPE_CHECKING:
    import subprocess

# A hook inherits these, and they describe the hook's repository from the hook's folder.
_DROPPED_VARIABLES = frozenset(
    f"GIT_{name}"
    for name in (
        *("DIR", "WORK_TREE", "IMPLICIT_WORK_TREE", "COMMON_DIR", "INDEX_FILE", "PREFIX", "NAMESPACE"),
        *("OBJECT_DIRECTORY", "ALTERNATE_OBJECT_DIRECTORIES", "GRAFT_FILE", "SHALLOW_FILE", "CONFIG"),
        *("LITERAL_PATHSPECS", "GLOB_PATHSPECS", "NOGLOB_PATHSPECS", "ICASE_PATHSPECS", "ATTR_SOURCE"),
    )
)
_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    # Stops the lazy fetch in versions of git that do not know the variable above.
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
    "SNAPSIZE_EMPTY": "",
}
_OPTIONS = (
    "--no-pager",
    *("-c", "core.fsmonitor="),
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "core.untrackedCache=false"),
    *("-c", "core.trustctime=true"),
    *("-c", "core.checkStat=default"),
)


def spawn(folder: str, arguments: Sequence[str | bytes]) -> subprocess.Popen[bytes]:
    import subprocess

    environment = {name: value for name, value in os.environ.items() if name not in _DROPPED_VARIABLES}
    return subprocess.Popen(
        ["git", "-C", folder, *_OPTIONS, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment | _VARIABLES,
    )


def stop(process: subprocess.Popen[bytes]) -> None:
    # Leaving the block closes the pipes and reaps the process.
    with suppress(BrokenPipeError), process:
        process.kill()


class Command:
    """Starts at once, and runs beside Python until its answer is asked for."""

    def __init__(self, folder: str, *arguments: str | bytes, given: bytes = b"") -> None:
        self._folder = folder
        self._given = given
        self._process = spawn(folder, arguments)

    @cached_property
    def _streams(self) -> tuple[bytes, bytes]:
        import subprocess

        try:
            return self._process.communicate(self._given, timeout=limits.GIT_SECONDS)
        except subprocess.TimeoutExpired:
            raise CannotMeasure(
                f"{self._folder}: git gave no answer within the limit of {limits.GIT_SECONDS} seconds"
            ) from None
        finally:
            self.cancel()

    @property
    def complaint(self) -> str:
        return self._streams[1].decode(errors="backslashreplace")

    def attempt(self) -> bytes | None:
        """The output, or None if git failed."""
        output = self._streams[0]
        return None if self._process.returncode else output

    def output(self, accept: int = 0) -> bytes:
        output = self._streams[0]
        if self._process.returncode not in (0, accept):
            cause = " ".join(self.complaint.split()) or f"exit status {self._process.returncode}"
            raise CannotMeasure(f"{self._folder}: git failed: {cause}")
        return output

    def cancel(self) -> None:
        stop(self._process)


class Repository(Struct, array_like=True, dict=True):
    """The repository around a folder. Commands run in that folder, and print paths relative to it."""

    folder: str
    top: str
    git_folder: str
    common_folder: str
    head: str | None
    filters: list[str] | None = None
    """Once known. Unlike `config`, which may hold secrets, this is kept in the cache."""

    def start(self, *arguments: str | bytes, given: bytes = b"") -> Command:
        return Command(self.folder, *arguments, given=given)

    def compare(self, *arguments: str | bytes) -> Command:
        """Start a command that may read working files, which git would pass through filter programs."""
        if self.filters is None:
            keys = (key for _, key, _ in self.config if key.startswith("filter."))
            self.filters = sorted({key.rpartition(".")[0] for key in keys})
        # Unlike -c, this form allows "=" in the filter's name.
        disabled = [
            f"--config-env={name}.{key}=SNAPSIZE_EMPTY"
            for name in self.filters
            for key in ("clean", "smudge", "process", "required")
        ]
        return self.start(*disabled, *arguments)

    @cached_property
    def config(self) -> list[tuple[str, str, str]]:
        """The origin, key and value of every setting."""
        fields = os.fsdecode(self.start("config", "--list", "--show-origin", "-z").output()).split("\0")
        return [
            (origin, *setting.partition("\n")[::2])
            for origin, setting in zip(fields[:-1:2], fields[1::2], strict=True)
        ]

    def ignored(self, paths: Sequence[bytes]) -> set[bytes]:
        # The "./" keeps a leading colon from being read as pathspec magic.
        given = b"".join(b"./" + path + b"\0" for path in paths)
        output = self.start("check-ignore", "-z", "--stdin", given=given).output(accept=1)
        return {path[2:] for path in output.split(b"\0")[:-1]}

    def ignores_folder(self) -> bool:
        """Whether git would list nothing here, as in a download or a build folder."""
        if self.folder == self.top:
            return False
        inside = os.fsencode(os.path.relpath(self.folder, self.top))
        above = Repository(self.top, self.top, self.git_folder, self.common_folder, self.head)
        return bool(above.ignored([inside])) and not self.start("ls-files").output()


def ancestors(folder: str) -> Iterator[str]:
    """The folder, then each one above it."""
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder


def find_repository(folder: str) -> Repository | None:
    """None outside a repository and on a machine without git. The folder is a real path."""
    tops = [above for above in ancestors(folder) if os.path.lexists(os.path.join(above, ".git"))]
    if not tops:
        return None
    questions = ("--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--verify", "--quiet", "HEAD")
    try:
        command = Command(folder, "rev-parse", *questions)
    except FileNotFoundError:
        return None
    if "dubious ownership" in command.complaint:
        import shlex

        raise CannotMeasure(
            f"{tops[0]}: git will not read a repository that another user owns; if you trust it, run: "
            f"git config --global --add safe.directory {shlex.quote(tops[0])}"
        )
    if "not a git repository" in command.complaint or "must be run in a work tree" in command.complaint:
        return None
    answer = os.fsdecode(command.output(accept=1))
    # The repository's own `core.worktree` can name any folder on the machine.
    top = next((top for top in tops if answer.startswith(top.replace(os.sep, "/") + "\n")), None)
    if top is None:
        return None
    lines = answer.replace(top, top.replace("\n", "\0")).split("\n")
    _, git_folder, common_folder, head, *_ = (line.replace("\0", "\n") for line in lines)
    return Repository(folder, top, git_folder, os.path.join(folder, common_folder), head or None)


def top_level(folder: str) -> str | None:
    """None also for a folder that git ignores, since that is no part of the repository around it."""
    repository = find_repository(os.path.realpath(folder))
    return None if repository is None or repository.ignores_folder() else repository.top
