name: Nightly fuzzing

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      seconds:
        description: How long each shard fuzzes
        default: "3600"

permissions:
  contents: read

concurrency: nightly

env:
  GRAM_SUDO: "yes"

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/tool-cache
      - name: Restore the working corpus
        uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/state
          key: state-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: |
            state-${{ matrix.shard }}-
            state-
      - name: Fuzz
        env:
          DURATION: ${{ inputs.seconds || 3600 }}
          SHARD: ${{ matrix.shard }}
        run: .ci/fuzz-shard "$DURATION" "$((GITHUB_RUN_NUMBER * 100 + SHARD))" "$RUNNER_TEMP/out" "$RUNNER_TEMP/state"
      - name: Keep the findings and the report
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}-${{ github.run_attempt }}
          path: ${{ runner.temp }}/out
      - name: Save the working corpus
        if: always()
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/state
          key: state-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}

  oracles:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/tool-cache
      - name: Check each shipped language against its real lexer
        run: ./gram python -m gram.conformance.oracles

  merge:
    needs: shard
    # A shard that finds a divergence fails, and that is just when there is something to merge.
    if: ${{ !cancelled() && github.ref_name == (github.event.repository.default_branch || github.ref_name) }}
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.ref_name }}
          fetch-depth: 0
      - uses: ./.github/actions/tool-cache
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
      - name: Update the pull request of new cases
        env:
          GH_TOKEN: ${{ github.token }}
        run: .ci/propose-cases "$RUNNER_TEMP"/shards/*/corpus
