"""What the runners of one language share: how tests are found, ordered, named and counted.

A framework drives the evaluator over one file and yields assertions with addresses. It names no runner.
"""
