import expecttest


def rows(count):
    return "".join(f"row {number}\n" for number in range(count))


class TestReport(expecttest.TestCase):
    def test_rows(self):
        # want: oversize "6 lines, over the ceiling of 5" inline
        self.assertExpectedInline(rows(6), """\
row 0
row 1
row 2
row 3
row 4
row 5
""")
