from textual.app import App


def test_screen(snap_compare):
    assert snap_compare(App(), terminal_size=(4, 1))  # want: ok file runner=pytest-textual-snapshot
