import pytest
from syrupy.extensions.json import JSONSnapshotExtension


def rows(count):
    return "".join(f"row {number}\n" for number in range(count))


@pytest.mark.parametrize("count", [4])
def test_rows(count, snapshot):
    assert count == snapshot  # want: ok pooled key=test_rows[4] runner=syrupy
    # want: oversize "6 lines, over the ceiling of 5" key=test_rows[4].1
    assert list(range(count)) == snapshot


def test_json(snapshot):
    # want: oversize "6 lines" path=__snapshots__/test_report/test_json.json
    assert [1, 2, 3, 4] == snapshot.use_extension(JSONSnapshotExtension)
