name: Tool cache
description: Keeps what ./gram downloads and what Bazel builds from one run to the next.

runs:
  using: composite
  steps:
    # A key is saved once and never changes. A new one each week keeps Bazel's results recent, and their size bounded.
    - id: week
      shell: bash
      run: date -u +number=%G-%V >>"$GITHUB_OUTPUT"
    - uses: actions/cache@v6
      with:
        path: ~/.cache/gram
        key: tools-${{ github.job }}-${{ steps.week.outputs.number }}-${{ hashFiles('.bazelrc', 'tools/build/**') }}
