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
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/tool-cache
      - name: Restore the working corpus
        uses: actions/cache/restore@v6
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
        uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}-${{ github.run_attempt }}
          path: ${{ runner.temp }}/out
      - name: Save the working corpus
        if: always()
        uses: actions/cache/save@v6
        with:
          path: ${{ runner.temp }}/state
          key: state-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}

  oracles:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/tool-cache
      - name: Check each shipped language against its real lexer
        run: ./gram python -m gram.conformance.oracles

  oracle-pairs:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        pair: [python, python3_11, c, c11, cpp, go, rust, javascript, lua, sqlite]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/tool-cache
      - name: Fuzz the language against its real lexer
        working-directory: conformance/oracles
        env:
          PAIR: ${{ matrix.pair }}
        run: ../../gram fuzz --pair "$PAIR" --time 600 --corpus "$RUNNER_TEMP/out/corpus" --out "$RUNNER_TEMP/out"
      - name: Upload what it found
        if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: oracle-${{ matrix.pair }}-${{ github.run_attempt }}
          path: ${{ runner.temp }}/out

  merge:
    needs: shard
    # A shard that finds a divergence fails, and that is just when there is something to merge.
    if: ${{ !cancelled() && github.ref_name == (github.event.repository.default_branch || github.ref_name) }}
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref_name }}
          fetch-depth: 0
      - uses: ./.github/actions/tool-cache
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
      - name: Update the pull request of new cases
        env:
          GH_TOKEN: ${{ github.token }}
        # Several artifacts get a folder each, but a lone one does not.
        run: find "$RUNNER_TEMP/shards" -maxdepth 2 -name corpus -exec .ci/propose-cases {} +
