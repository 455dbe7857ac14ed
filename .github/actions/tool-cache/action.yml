name: Tool cache
description: Keeps what ./gram downloads and what Bazel builds from one run to the next.

runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: ~/.cache/gram
        key: tools-${{ github.job }}-${{ hashFiles('.bazelversion', '.bazelrc', 'tools/build/**') }}
