import pytest
from syrupy.extensions.json import JSONSnapshotExtension


def rows(count):
    return "".join(f"row {number}\n" for number in range(count))


def test_rows(snapshot):
    assert [1, 2, 3] == snapshot(name="three")  # want: ok pooled key=test_rows[three] lines=5 runner=syrupy
    assert [1, 2, 3] == snapshot(extension_class=JSONSnapshotExtension)  # want: ok file lines=5


@pytest.mark.parametrize("snapshot", ["daily"])
def test_a_parameter_of_that_name(snapshot):
    assert snapshot == "daily"
