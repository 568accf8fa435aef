"""The reference pages say what the code says."""

import re

import pytest
from command_line import run
from consumers import REPOSITORY

from snapsize.cli.arguments import COMMANDS
from snapsize.rules import RULES


def rules_reference():
    table = "".join(f"| [`{r.name}`](#{r.name}) | {r.default} | {r.summary} |\n" for r in RULES.values())
    sections = "".join(
        f"\n## {r.name}\n\n{r.summary} {r.reason}\n\nRemedy: {r.remedy}.\n"
        f"\nFails:\n\n```{r.language}\n{r.failing}\n```\n\nPasses:\n\n```{r.language}\n{r.passing}\n```\n"
        for r in RULES.values()
    )
    return f"| Rule | Default | Reported when |\n| --- | --- | --- |\n{table}{sections}"


def test_the_rules_page_is_the_registry():
    page = (REPOSITORY / "docs/rules.md").read_text(encoding="utf-8")
    assert page[page.index("| Rule |") :] == rules_reference()


@pytest.mark.parametrize("command", COMMANDS)
def test_the_commands_page_names_every_option(tmp_path, command):
    page = (REPOSITORY / "docs/commands.md").read_text(encoding="utf-8")
    options = re.findall(r"^  (--[a-z-]+)", run(tmp_path, command, "--help").stdout, re.MULTILINE)
    assert f"\n## {command}\n" in page
    assert [option for option in options if f"`{option}" not in page] == []
