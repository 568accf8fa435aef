from textual.app import App


def test_screen(snap_compare):
    # want: oversize "over the ceiling of 5" path=__snapshots__/test_report/test_screen.svg
    assert snap_compare(App(), terminal_size=(4, 1))
