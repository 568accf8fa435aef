"""The text of `snapsize rules`."""

from collections.abc import Iterable
from textwrap import fill, indent

from snapsize.report.paint import Paint
from snapsize.report.text import sections
from snapsize.rules import Rule

_WIDTH = 88


def render_rules(rules: Iterable[Rule], paint: Paint) -> str:
    hint = "`snapsize rules RULE` adds a failing and a passing example."
    return sections(*(_described(rule, paint) for rule in rules), [hint])


def render_rule(rule: Rule, paint: Paint) -> str:
    return sections(
        _described(rule, paint),
        [f"{paint.red}Fails:{paint.end}", indent(rule.failing, "    ")],
        [f"{paint.green}Passes:{paint.end}", indent(rule.passing, "    ")],
    )


def _described(rule: Rule, paint: Paint) -> list[str]:
    paragraphs = (rule.summary, f"Why: {rule.reason}", f"Remedy: {rule.remedy}.")
    return [
        f"{paint.bold}{rule.name}{paint.end} ({rule.default} by default)",
        *(
            fill(text, _WIDTH, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
            for text in paragraphs
        ),
    ]
