import shlex
from importlib import import_module

import pytest
from command_line import cart, run, spawn

from snapsize import __version__, gate
from snapsize.cli.arguments import COMMANDS, parse
from snapsize.rules import RULES


def test_version_through_python_m(tmp_path):
    done = spawn(tmp_path, "--version")
    assert (done.returncode, done.stdout) == (0, f"snapsize {__version__}\n".encode())


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_that_parse(tmp_path, command):
    outcome = run(tmp_path, command, "--help")
    assert outcome.status == 0
    assert f"\n  {command} " in run(tmp_path, "--help").stdout
    examples = import_module(f"snapsize.cli.{command}").EXAMPLES
    assert examples in outcome.stdout
    for line in examples.split("\n\n")[0].splitlines():
        typed = line.strip().split("  ")[0].split(" |")[0].split(" >")[0]
        assert parse(shlex.split(typed)[1:])[0].__module__.endswith(command)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "a command is needed"),
        (("src",), "`src` is not a command"),
        (("scan", "--format", "csv"), "--format"),
        (("scan", "--max-lines", "-1"), "`-1` is not a whole number"),
        (("scan", "--max-bytes", "9" * 5000), "--max-bytes"),
        (("scan", "--jobs", "0"), "1 or more"),
        (("scan", "--frobnicate"), "--frobnicate"),
        (("scan", "nowhere"), "nowhere: no such file"),
        (("scan", "--output", "no/folder/out.json"), "no/folder/out.json: cannot be written"),
        (("scan", "--watch", "nowhere"), "nowhere: no such file"),
        (("list", "--config", "absent.toml"), "absent.toml"),
        (("why",), "PATH"),
        (("rules", "oversized"), "oversized"),
        (("triage", "--prune", "--verdict", "harmless"), "--prune"),
        (("triage", "--reason", " "), "--reason"),
        (("selftest", "no-such-case"), "no-such-case"),
    ],
)
def test_bad_usage_is_status_2_with_the_cause(tmp_path, arguments, cause):
    outcome = run(cart(tmp_path), *arguments)
    assert (outcome.status, outcome.stdout, outcome.store) == (2, "", None)
    assert cause in outcome.stderr
    assert "internal error" not in outcome.stderr


def test_paths_may_stand_anywhere_among_options():
    assert parse(["scan", "a", "--jobs", "1", "b"])[1].paths == ["a", "b"]
    assert parse(["scan", "--jobs", "1", "--", "-a", "b"])[1].paths == ["-a", "b"]


def test_a_crash_is_status_2_and_one_line(tmp_path, monkeypatch):
    monkeypatch.setattr(gate, "run", lambda request: {}["absent"])
    outcome = run(tmp_path, "scan")
    assert outcome.status == 2
    assert outcome.stderr.count("\n") == 1
    assert "KeyError: 'absent'" in outcome.stderr


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_rules_shows_the_registry(tmp_path, rule):
    def flat(text):
        return " ".join(text.split())

    every, one = flat(run(tmp_path, "rules").stdout), flat(run(tmp_path, "rules", rule.name).stdout)
    for text in (f"{rule.name} ({rule.default} by default)", rule.summary, rule.reason, rule.remedy):
        assert flat(text) in every
        assert flat(text) in one
    assert one.endswith(flat(f"Fails: {rule.failing} Passes: {rule.passing}"))
