"""One run of the gate, from the paths asked for to a finished report."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from snapsize.errors import CannotMeasure
from snapsize.model.finding import Report
from snapsize.project import locate
from snapsize.scan import scan
from snapsize.settings import Settings
from snapsize.store import Store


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


class Run(Struct, frozen=True):
    report: Report
    settings: Settings
    store: Store


def run(request: Request, progress: Callable[[int, int], None] | None = None) -> Run:
    import os

    project = locate(request.paths, os.path.abspath(request.cwd), request.config)
    settings = project.settings.with_options(request.max_lines, request.max_bytes)
    scope = project.scope
    with Store(project.root, enabled=request.cache, jobs=request.jobs, progress=progress) as store:
        for path in project.consulted:
            store.depends_on(path)
        tree = store.working_tree()
        result = scan(tree, settings, store, request.explain)
        inventory = result.inventory
        if not inventory.sources:
            raise CannotMeasure(f"{project.root}: no JavaScript, TypeScript or Python source file was found")
        report = Report(
            root=project.root,
            prefix=tree.prefix,
            tree=tree.state(),
            base=None,
            recordings=list(filter(scope.has_recording, inventory.recordings)),
            findings=list(filter(scope.has_finding, result.findings)),
            sites=list(filter(scope.has_site, inventory.sites)),
            files_read=len(inventory.sources),
            unseen=[unseen for unseen in inventory.unseen if scope.has_path(unseen.path)],
        )
    return Run(report, settings, store)
