# -*- coding: utf-8 -*-
# snapshottest: v1 - https://goo.gl/zC4yUc
from __future__ import unicode_literals

from snapshottest import Snapshot


snapshots = Snapshot()

snapshots['test_rows 1'] = 1

snapshots['test_rows 2'] = '''row 0
row 1
row 2
row 3
row 4
row 5
'''
