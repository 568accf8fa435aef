name: snapsize
description: Fail a pull request that adds or grows snapshot recordings too large to review.
branding:
  icon: minimize-2
  color: green

inputs:
  base:
    description: >-
      What to compare with. `auto` is the base of the pull request or merge group, and nothing on other
      events. `none` gates the whole tree. Anything else is a branch, tag or commit of `origin`.
    default: auto
  args:
    description: More arguments for `snapsize scan`, quoted as in a shell but never expanded.
    default: ""
  working-directory:
    description: The folder to scan from.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install snapsize
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps the checkout, which is the current folder, off Python's path.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/snapsize"
        export PATH="$RUNNER_TEMP/snapsize/bin:$RUNNER_TEMP/snapsize/Scripts:$PATH"
        python -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - name: Scan
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SNAPSIZE_BASE: ${{ inputs.base }}
        SNAPSIZE_ARGS: ${{ inputs.args }}
        EVENT_BASE_SHA: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        EVENT_HEAD_SHA: ${{ github.event.pull_request.head.sha }}
      run: |
        export PATH="$RUNNER_TEMP/snapsize/bin:$RUNNER_TEMP/snapsize/Scripts:$PATH"
        bash "$GITHUB_ACTION_PATH/integrations/github/scan.sh"
