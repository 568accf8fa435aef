- id: snapsize
  name: snapsize
  description: Fail on snapshot recordings that are too large to review.
  entry: snapsize scan
  language: python
  # A changed recording or a deleted test changes the findings of files that the commit does not name.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
