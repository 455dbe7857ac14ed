name: Tests and a short campaign

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  GRAM_SUDO: "yes"

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/tool-cache
      - run: .ci/run

  install:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/check-install python

  fuzz:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/tool-cache
      - name: Start from a nightly working corpus
        uses: actions/cache/restore@v6
        with:
          path: ${{ runner.temp }}/state
          key: state-
          restore-keys: state-
      - name: Fuzz
        run: .ci/fuzz-shard 300 "$GITHUB_RUN_NUMBER" "$RUNNER_TEMP/out" "$RUNNER_TEMP/state"
      - name: Keep the findings and the report
        if: always()
        uses: actions/upload-artifact@v7
        with:
          name: campaign-${{ github.run_attempt }}
          path: ${{ runner.temp }}/out
