"""Match paths against wildcards, in time that is polynomial whatever the pattern.

Every wildcard but the last commits to its earliest match in an atomic group, so none is retried for
another's sake. The gitignore libraries backtrack exponentially on `*a*a*a*a*b`.
"""

import re
from collections.abc import Iterable

_TOKEN = re.compile(r"\\.|\[[!^]?+\]?+(?:\\.|[^\]\\])*+\]|.", re.DOTALL)
_LONGEST_PATTERN = 4096


class PathPatterns:
    """Patterns in gitignore syntax. One that matches a folder matches all in it, and the last match wins."""

    __slots__ = ("_answers", "_last_first")

    def __init__(self, patterns: Iterable[str]) -> None:
        """Raises ValueError, with the pattern and the cause."""
        self._last_first = [_gitignore_pattern(pattern) for pattern in patterns][::-1]
        self._answers: dict[str, bool] = {}

    def match(self, path: str) -> bool:
        answer = self._answers.get(path)
        if answer is None:
            answer, closed = False, path + "/"
            for regex, selects in self._last_first:
                if regex.match(closed):
                    answer = selects
                    break
            self._answers[path] = answer
        return answer


def matching(glob: str, paths: Iterable[str]) -> list[str]:
    """The paths that the glob matches from end to end. Raises ValueError as `PathPatterns` does."""
    regex = _compile(glob, glob, r"\Z")
    return [path for path in paths if regex.match(path + "/")]


def _gitignore_pattern(pattern: str) -> tuple[re.Pattern[str], bool]:
    glob = pattern.removeprefix("!")
    if not glob.endswith("\\ "):
        glob = glob.rstrip(" ")
    only_folders = glob.endswith("/")
    glob = glob.removesuffix("/")
    if not glob:
        raise ValueError(f'the pattern "{pattern}" is empty')
    if "/" not in glob:
        glob = "**/" + glob
    return _compile(pattern, glob, "." if only_folders else ""), not pattern.startswith("!")


def _compile(written: str, glob: str, ending: str) -> re.Pattern[str]:
    """A regex for a path with `/` appended, so that every component ends alike."""
    if len(glob) > _LONGEST_PATTERN:
        raise ValueError(f"a pattern is longer than {_LONGEST_PATTERN} characters")
    if glob.rpartition("/")[2] == "**":
        glob += "/*"
    runs = [""]
    try:
        for component in glob.split("/"):
            if component == "..":
                raise ValueError("it leads out of the project root")
            if component == "**":
                runs.append("")
            elif component not in ("", "."):
                runs[-1] += _component(component) + "/"
        return re.compile(_joined(runs, "(?:[^/]*+/)*?") + ending, re.DOTALL)
    except (ValueError, re.error) as error:
        raise ValueError(f'bad pattern "{written}": {getattr(error, "msg", error)}') from None


def _component(glob: str) -> str:
    runs = [""]
    for token in _TOKEN.findall(glob):
        if token == "*":
            runs.append("")
        elif token == "?":
            runs[-1] += "[^/]"
        elif token[0] == "[" and len(token) > 1:
            runs[-1] += _character_class(token[1:-1])
        else:
            runs[-1] += re.escape(token[-1])
    return _joined(runs, "[^/]*?")


def _character_class(inside: str) -> str:
    if "[:" in inside:
        raise ValueError("named character classes are not supported")
    negated = inside[0] in "!^"
    members = re.findall(r"\\.|.", inside[negated:], re.DOTALL)
    body = "".join(member if member == "-" else re.escape(member[-1]) for member in members)
    return f"(?!/)[{'^' * negated}{re.sub('-+', '-', body)}]"


def _joined(runs: list[str], wildcard: str) -> str:
    """The fixed runs, with the wildcard between each two."""
    if len(runs) == 1:
        return runs[0]
    committed = "".join(f"(?>{wildcard}{run})" for run in runs[1:-1] if run)
    return runs[0] + committed + wildcard + runs[-1]
