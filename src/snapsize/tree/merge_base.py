"""Find the commit that a change started from, or say which fetch would bring it."""

import re
import shlex

from snapsize.errors import CannotMeasure
from snapsize.tree.git import Repository
from snapsize.tree.git_inputs import reference_inputs
from snapsize.tree.working import WorkingTree


def repository_of(working: WorkingTree) -> Repository:
    if working.repository is None:
        raise CannotMeasure(f"{working.root}: --base needs git, and a folder that a git repository tracks")
    return working.repository


def merge_base(working: WorkingTree, rev: str) -> str:
    repository = repository_of(working)
    if repository.head is None:
        raise CannotMeasure(f"--base {rev}: the current branch has no commit yet")
    if not rev or rev.startswith(("-", "^")):
        raise CannotMeasure(f"--base {rev}: not the name of a commit")
    for path in reference_inputs(repository):
        working.observed.watch(path)
    if "@{" in rev:
        # The reflog and the clock can move such a name.
        working.observed.repeatable = False
    found = repository.start("merge-base", rev, repository.head).attempt()
    if found:
        return found.decode().strip()
    raise CannotMeasure(f"--base {rev}: {_diagnose(repository, rev)}")


def _diagnose(repository: Repository, rev: str) -> str:
    def exists(name: str) -> bool:
        return bool(repository.start("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}").attempt())

    shallow = repository.start("rev-parse", "--is-shallow-repository").output().strip() == b"true"
    name = re.split(r"[~^]", rev)[0]
    known = exists(name)
    if known and not shallow:
        return "it shares no history with HEAD" if exists(rev) else "there is no such commit"
    problem = "this shallow clone does not reach the merge base" if known else "there is no such commit here"
    remotes = [key[7:-4] for _, key, _ in repository.config if re.fullmatch(r"remote\..+\.url", key)]
    if not remotes:
        return f"{problem}, and no remote to fetch it from"

    short = name.removeprefix("refs/").removeprefix("remotes/")
    named = next((remote for remote in remotes if short.startswith(remote + "/")), None)
    remote = named or ("origin" if "origin" in remotes else remotes[0])
    fetch = ["git", "fetch", *(["--unshallow"] if shallow else []), remote]
    if named:
        branch = short.removeprefix(named + "/")
        fetch.append(f"+{'HEAD' if branch == 'HEAD' else 'refs/heads/' + branch}:refs/remotes/{short}")
    elif re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", name):
        fetch.append(name)
    elif re.fullmatch(r"[0-9a-f]{7,}", name):
        # A remote cannot be asked for an abbreviated commit.
        fetch.append(f"+refs/heads/*:refs/remotes/{remote}/*")
    elif not known:
        fetch.append(f"{name}:{name}")
    return f"{problem}; fetch it with: {shlex.join(fetch)}"
