"""Scan a handful of files, and look at the result in plain terms."""

from command_line import write

from snapsize import gate

VITEST = '{"devDependencies": {"vitest": "5"}}'
JEST = '{"devDependencies": {"jest": "30"}}'
TEST = "t/a.test.ts"
POOL = "t/__snapshots__/a.test.ts.snap"


def pool(*keys, runner="Vitest"):
    entries = "".join(f"\nexports[`{key}`] = `{number}`;\n" for number, key in enumerate(keys))
    return f"// {runner} Snapshot v1, https://example.invalid\n{entries}"


def scan(folder, files, **options):
    write(folder, {"package.json": VITEST} | files)
    return gate.run(gate.Request(paths=(), cwd=str(folder), **{"cache": False} | options)).report


def faults(report):
    return sorted((finding.rule, finding.location.path, finding.location.line) for finding in report.findings)


def rules(report):
    return sorted(finding.rule for finding in report.findings)


def blamed(report):
    """For each pool entry, the lines in the test at which it is read."""
    pooled = [recording for recording in report.recordings if recording.kind == "pooled"]
    return {each.key: sorted({site.entry.line for site in each.sites}) for each in pooled}


def files_read(report):
    return sorted(each.path for each in report.recordings if each.kind == "file" and each.sites)
