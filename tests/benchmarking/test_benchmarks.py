import json
import sys

import pytest
from command_line import SNAPSIZE, TEST, cart, commit, git, run, write

from benchmarks import trees
from benchmarks.subject import Subject
from benchmarks.synthetic import AXES, Counts
from benchmarks.timing import Command, Failure, Trial, interleave


@pytest.mark.parametrize("axis", AXES, ids=lambda axis: axis.name)
def test_a_synthetic_tree_scans_to_its_counts(axis, tmp_path):
    write(tmp_path, dict(axis.files(3)))
    assert Counts.of_scan(json.loads(run(tmp_path, "scan", "--format", "json").stdout)) == axis.expected(3)
    recordings = json.loads(run(tmp_path, "list", "--format", "json").stdout)["recordings"]
    assert {len(recording["sites"]) for recording in recordings} == {1}


def test_the_states_touch_only_the_copy_and_its_cache(tmp_path):
    checkout = cart(tmp_path / "checkout")
    commit(checkout)
    subject = Subject(SNAPSIZE, tmp_path / "copy")
    trees.copy(checkout, subject.folder)
    trials = subject.trials("scan")

    trials["edited"].prepare()
    assert git(subject.folder, "diff", "--name-only") == TEST
    assert git(checkout, "status", "--porcelain") == ""
    assert subject.cache.exists()
    trials["cold"].prepare()
    assert not subject.cache.exists()


def test_a_command_that_fails_gets_no_time(tmp_path):
    command = Command([sys.executable, "-c", "import os; os.write(2, b'no luck'); os._exit(2)"], tmp_path)
    with pytest.raises(Failure, match=r"exit 2 .*: no luck"):
        interleave({"broken": Trial(command)}, runs=1)


def test_peak_memory_is_that_of_the_command_alone(tmp_path):
    def holding(megabytes):
        return Trial(Command([sys.executable, "-S", "-c", f"b'x' * {megabytes}_000_000"], tmp_path))

    results = interleave({"light": holding(1), "heavy": holding(100)}, runs=1)
    assert results["light"].megabytes < 25
    assert 100 < results["heavy"].megabytes < 125
