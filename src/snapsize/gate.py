"""One run of the gate, from the paths asked for to a finished report."""

import os
from collections.abc import Callable, Sequence

from msgspec import Struct

from snapsize import tomlfile
from snapsize.accept.triage import TRIAGE_FILE, Review, Triage
from snapsize.errors import CannotMeasure
from snapsize.model.finding import Finding, Report
from snapsize.model.inventory import Inventory
from snapsize.project import Scope, locate
from snapsize.settings import Settings
from snapsize.store import Store
from snapsize.tree.observed import Observed
from snapsize.tree.working import WorkingTree


class Request(Struct, frozen=True):
    paths: Sequence[str] = ()
    cwd: str = "."
    """The folder that relative paths start from."""
    config: str | None = None
    max_lines: int | None = None
    max_bytes: int | None = None
    base: str | None = None
    cache: bool = True
    jobs: int | None = None
    explain: frozenset[str] = frozenset()
    """Files, from the project root, whose sites get their `steps` filled."""
    observed: Observed | None = None
    """What was looked at before this run. It serves one run only."""


class Run(Struct, frozen=True):
    report: Report
    settings: Settings
    store: Store
    scope: Scope
    review: Review | None
    """What became of each triage entry. None when there is no triage file."""


def run(request: Request, progress: Callable[[int, int], None] | None = None) -> Run:
    project = locate(request.paths, os.path.abspath(request.cwd), request.config)
    root, scope = project.root, project.scope
    settings = project.settings.with_options(request.max_lines, request.max_bytes)
    store = Store(
        root, enabled=request.cache, jobs=request.jobs, progress=progress, observed=request.observed
    )
    with store:
        triage_path = os.path.join(root, TRIAGE_FILE)
        for path in (*project.consulted, triage_path):
            store.depends_on(path)
        data = tomlfile.read(triage_path, root)
        triage = Triage(triage_path, data) if data else None
        tree = store.working_tree()
        base = None if request.base is None else _merge_base(tree, request.base)
        # The analysis takes about as long to import as git takes to list the files.
        from snapsize.accept.judge import judge

        judged = judge(tree, settings, store, triage, request.explain)
        inventory, findings = judged.inventory, judged.findings
        _require_something_read(inventory, findings, scope, request.paths or (root,))
        if base is not None:
            from snapsize.accept.base.baseline import Baseline
            from snapsize.accept.base.compare import compare

            baseline = Baseline(tree, base, inventory, settings, store)
            findings = compare(findings, inventory, baseline, tree, settings)
        part = scope.narrow(inventory)
        report = Report(
            root=root,
            prefix=tree.prefix,
            tree=tree.state(),
            base=base,
            recordings=part.recordings,
            findings=findings if scope.is_everything else list(filter(scope.has_finding, findings)),
            sites=part.sites,
            files_read=len(inventory.sources),
            unseen=part.unseen,
        )
    return Run(report, settings, store, scope, judged.review)


def _merge_base(tree: WorkingTree, revision: str) -> str:
    from snapsize.tree.revision import merge_base

    return merge_base(tree, revision)


def _require_something_read(
    inventory: Inventory, findings: list[Finding], scope: Scope, paths: Sequence[str]
) -> None:
    """A pass must mean that something under the paths was measured."""
    if inventory.sources and (
        any(map(scope.has_path, inventory.sources))
        or any(map(scope.has_recording, inventory.recordings))
        or any(map(scope.has_finding, findings))
        or scope.has_path(TRIAGE_FILE)
    ):
        return
    raise CannotMeasure(
        f"{', '.join(paths)}: no source file was found to measure; snapsize reads JavaScript, TypeScript "
        "and Python files that are neither ignored by git nor excluded by its settings"
    )
