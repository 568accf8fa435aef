"""Run the action's scan step on checkouts made as actions/checkout makes them."""

import os
import shlex
import subprocess

import pytest
import yaml
from command_line import POOL, SNAPSIZE, cart, commit, git, write
from consumers import REPOSITORY, markdown_tables, workflow_commands

ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_bytes())
STEP = ACTION["runs"]["steps"][-1]


@pytest.fixture
def origin(tmp_path):
    """A pull request grows an old oversize entry, while its target gains debt of its own."""
    folder = tmp_path / "origin"
    commit(cart(folder))
    git(folder, "branch", "fork-point")
    git(folder, "switch", "--create", "topic")
    commit(cart(folder, large=61))
    commit(write(folder, {"notes.txt": "More.\n"}))
    git(folder, "switch", "main")
    commit(write(folder, {POOL: (folder / POOL).read_text().replace("row 3\n`", "row 3\n" * 70 + "`")}))
    git(folder, "switch", "--detach")
    git(folder, "merge", "--no-ff", "--message=Merge", "topic")
    git(folder, "update-ref", "refs/pull/1/merge", "HEAD")
    git(folder, "switch", "main")
    return folder


def checkout(origin, ref, *depth):
    folder = origin.parent / "checkout"
    git(origin.parent, "init", "checkout")
    git(folder, "remote", "add", "origin", origin.as_uri())
    git(folder, "fetch", "--no-tags", *depth, "origin", ref)
    git(folder, "checkout", "--detach", "FETCH_HEAD")
    return folder


def scan_step(folder, *, pull_request=True, **inputs):
    temporary, origin = folder.parent / "temporary", folder.parent / "origin"
    program = write(temporary, {"snapsize/bin/snapsize": f'#!/bin/sh\nexec {shlex.join(SNAPSIZE)} "$@"\n'})
    (program / "snapsize/bin/snapsize").chmod(0o755)
    context = {
        f"inputs.{name}": inputs.get(name, given["default"]) for name, given in ACTION["inputs"].items()
    }
    if pull_request:
        # The event may name a base that the target branch has since moved past.
        context["github.event.pull_request.base.sha"] = git(origin, "rev-parse", "fork-point")
        context["github.event.pull_request.head.sha"] = git(origin, "rev-parse", "topic")
    variables = {name: context.get(expression.split()[1], "") for name, expression in STEP["env"].items()}
    variables |= {
        "RUNNER_TEMP": temporary,
        "GITHUB_ACTION_PATH": REPOSITORY,
        "GITHUB_STEP_SUMMARY": temporary / "summary",
    }
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEP["run"]]
    done = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)
    return done.returncode, [message.split(",")[0] for _, _, message in workflow_commands(done.stdout)]


@pytest.mark.parametrize("depth", [["--depth=1"], ["--depth=2"], []], ids=str)
@pytest.mark.parametrize("ref", ["refs/pull/1/merge", "topic"])
def test_only_the_pull_requests_own_growth_fails(origin, ref, depth):
    folder = checkout(origin, ref, *depth)
    assert scan_step(folder) == (1, ["61 lines"])
    summary = (origin.parent / "temporary/summary").read_text()
    assert markdown_tables(summary)["Grown (1)"][0][2] == "60 → 61 lines"
    if not depth:
        assert git(folder, "rev-parse", "--is-shallow-repository") == "false"


def test_the_merge_commit_needs_one_more_commit_and_no_history(origin):
    folder = checkout(origin, "refs/pull/1/merge", "--depth=1")
    scan_step(folder)
    assert git(folder, "rev-list", "--count", "HEAD") == "3"


def test_a_push_or_base_none_gates_the_whole_tree(origin):
    folder = checkout(origin, "main", "--depth=1")
    assert (
        scan_step(folder, pull_request=False)
        == scan_step(folder, base="none")
        == (1, ["72 lines", "60 lines"])
    )


def test_a_named_base_is_fetched(origin):
    assert scan_step(checkout(origin, "topic", "--depth=1"), pull_request=False, base="main") == (
        1,
        ["61 lines"],
    )


def test_a_base_that_cannot_be_fetched_never_passes(origin):
    status, (message,) = scan_step(checkout(origin, "topic", "--depth=1"), base="no-such-branch")
    assert status == 2
    assert "could not be fetched" in message


def test_arguments_are_split_and_never_expanded(origin):
    folder = write(checkout(origin, "main", "--depth=1"), {"$(x) y.toml": "max-lines = 80\n"})
    assert scan_step(folder, base="none", args='--config "$(x) y.toml"\n--jobs 1') == (0, [])
    assert scan_step(folder, base="none", args="'open")[0] == 2


def test_no_expression_is_pasted_into_a_script():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]
