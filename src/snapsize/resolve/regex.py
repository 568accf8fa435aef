"""Use a scanned file's regular expression only when matching it cannot take long."""

import re
from functools import lru_cache

_LONGEST_SUBJECT = 300
_MOST_REPEATS = 3
_MOST_CHOICES = 256
_TOKEN = r"\\.|\[(?:\\.|[^\]\\])*+\]|\(\?[:=!]|\{\d+(?:,\d*)?\}\??|[*+?]\??|."


@lru_cache(maxsize=256)
def _compiled(pattern: str, flags: int) -> re.Pattern[str] | None:
    repeats, choices, previous = 0, 1, ""
    branches = [1]
    for token in re.findall(_TOKEN, pattern[:1000], re.DOTALL):
        if token[0] in "*+" or (token[0] == "{" and len(token) > 1):
            repeats += _MOST_REPEATS + 1 if previous == ")" else 1
        elif token[0] == "?":
            choices *= 2
        elif token[0] == "(":
            branches.append(1)
        elif token == "|":
            branches[-1] += 1
        elif token == ")" and len(branches) > 1:
            choices *= branches.pop()
        elif re.fullmatch(r"\\[1-9kpPuc]|\[\^?\]|\[.*(?:\[|--|&&|~~|\|\|).*\]", token):
            return None
        previous = token
    if len(pattern) > 1000 or repeats > _MOST_REPEATS or choices * 16 ** max(repeats - 1, 0) > _MOST_CHOICES:
        return None
    try:
        return re.compile(pattern, flags)
    except (re.error, OverflowError):
        return None


def harmless(pattern: str, subject: str, flags: int = 0) -> re.Pattern[str] | None:
    """The compiled pattern, unless it repeats a group, refers back, or has too many ways to match."""
    return _compiled(pattern, flags) if len(subject) <= _LONGEST_SUBJECT else None
