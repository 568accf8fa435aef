def rows(count):
    return "".join(f"row {number}\n" for number in range(count))


def test_rows(snapshot):
    snapshot.snapshot_dir = "golden"
    # want: ok file lines=5 path=golden/rows.txt runner=pytest-snapshot
    snapshot.assert_match(rows(5), "rows.txt")
