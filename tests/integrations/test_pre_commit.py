import shlex

import yaml
from command_line import cart, run
from consumers import REPOSITORY


def test_the_hook_gates_the_whole_tree_whatever_the_commit_names(tmp_path):
    (hook,) = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_bytes())
    assert (hook["always_run"], hook["pass_filenames"]) == (True, False)
    program, *arguments = shlex.split(hook["entry"])
    assert (program, run(cart(tmp_path), *arguments).status) == ("snapsize", 1)
