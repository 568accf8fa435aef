"""The files outside the listing that git's answers depend on, whether they exist or not."""

import os
from collections.abc import Iterator

from snapsize.tree.git import Repository, ancestors

RULE_FILES = (".gitignore", ".gitattributes")
_OWN_FILES = ("HEAD", "index", "commondir", "config.worktree", "info/sparse-checkout", "reftable/tables.list")
_COMMON_FILES = (
    *("config", "packed-refs", "shallow", "reftable/tables.list"),
    *("info/exclude", "info/attributes", "info/grafts"),
)


def discovery_inputs(root: str, repository: Repository | None) -> Iterator[str]:
    """What decides whether there is a git, and which repository it finds."""
    for folder in os.get_exec_path():
        yield os.path.join(folder, "git")
    for folder in ancestors(root):
        marker = os.path.join(folder, ".git")
        # The folder itself changes whenever an editor asks git for a status.
        yield os.path.join(marker, "HEAD") if os.path.isdir(marker) else marker
        if repository is not None and folder == repository.top:
            return
        yield os.path.join(marker, "config")


def listing_inputs(repository: Repository) -> Iterator[str]:
    yield from (os.path.join(repository.git_folder, name) for name in _OWN_FILES)
    yield from (os.path.join(repository.common_folder, name) for name in _COMMON_FILES)
    for folder in ancestors(repository.folder):
        yield from (os.path.join(folder, name) for name in RULE_FILES)
        if folder == repository.top:
            break
    yield from _config_inputs(repository)
    branch = "HEAD"
    while target := repository.start("symbolic-ref", "--quiet", branch).attempt():
        branch = os.fsdecode(target[:-1])
        yield os.path.join(repository.common_folder, branch)


def reference_inputs(repository: Repository) -> Iterator[str]:
    """Whatever can give a revision's name another meaning."""
    for folder in {repository.git_folder, os.path.normpath(repository.common_folder)}:
        yield folder
        yield from (os.path.join(folder, name) for name in os.listdir(folder) if name.isupper())
        for parent, _, names in os.walk(os.path.join(folder, "refs")):
            yield parent
            yield from (os.path.join(parent, name) for name in names)


def _config_inputs(repository: Repository) -> Iterator[str]:
    user_folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    yield from (os.path.join(user_folder, "git", name) for name in ("config", "ignore", "attributes"))
    yield os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig")
    yield os.environ.get("GIT_CONFIG_SYSTEM") or "/etc/gitconfig"
    yield "/etc/gitattributes"
    # A git that was built for another prefix keeps its system settings there.
    yield from (os.path.join(os.path.dirname(folder), "etc/gitconfig") for folder in os.get_exec_path())
    for origin, key, value in repository.config:
        source = os.path.join(repository.top, origin.removeprefix("file:"))
        if origin.startswith("file:"):
            yield source
        if key in ("core.excludesfile", "core.attributesfile"):
            yield os.path.join(repository.top, os.path.expanduser(value))
        elif key.startswith("include") and key.endswith(".path"):
            yield os.path.join(os.path.dirname(source), os.path.expanduser(value))
