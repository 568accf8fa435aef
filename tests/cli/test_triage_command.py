from command_line import cart, run, write

FILE = "snapsize-triage.toml"


def test_entries_without_a_verdict_accept_nothing(tmp_path):
    printed = run(cart(tmp_path), "triage")
    assert printed.status == 0
    assert "verdict" in printed.stderr
    assert not (tmp_path / FILE).exists()
    assert run(write(tmp_path, {FILE: printed.stdout}), "scan").status == 2


def test_triage_then_shrink_then_prune(tmp_path):
    printed = run(cart(tmp_path, small=55), "triage", "--verdict", "fix-later", "--reason", "From before")
    assert printed.stderr == ""
    assert run(write(tmp_path, {FILE: printed.stdout}), "scan").status == 0
    assert run(tmp_path, "triage")[:3] == (0, "", "snapsize: no finding needs a new entry\n")

    assert run(cart(tmp_path, small=3, large=52), "scan").status == 1
    assert (
        run(tmp_path, "triage", "--prune").stdout == f"Deleted 1 stale entry and lowered 1 size in {FILE}.\n"
    )
    assert run(tmp_path, "scan").status == 0
    assert run(cart(tmp_path, large=53), "scan").status == 1


def test_prune_creates_no_file(tmp_path):
    assert run(cart(tmp_path), "triage", "--prune")[:2] == (0, f"{FILE} has no entries to prune.\n")
    assert not (tmp_path / FILE).exists()
