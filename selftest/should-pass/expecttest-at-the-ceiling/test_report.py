import expecttest


def rows(count):
    return "".join(f"row {number}\n" for number in range(count))


class TestReport(expecttest.TestCase):
    def test_rows(self):
        # want: ok inline lines=5 runner=expecttest
        self.assertExpectedInline(rows(5), """\
row 0
row 1
row 2
row 3
row 4
""")
