name: Gram nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: gram-nightly

env:
  GRAM_SOURCE: third_party/gram # Where pip finds Gram: a folder of this repository, or git+URL.
  GRAM_SUDO: "yes" # Gram installs Clang and AFL++.
  PAIRS_FOLDER: "."

jobs:
  fuzz:
    runs-on: ubuntu-24.04 # It has Python, Rust, Go and Node.
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          submodules: true
      - name: Restore Gram's programs, and the inputs of earlier nights
        uses: actions/cache/restore@v6
        with:
          path: |
            ~/.cache/gram
            ~/.local/state/gram
          key: gram-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: gram-
      - name: Install Gram, and what the lexers need
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          echo "$RUNNER_TEMP/venv/bin" >>"$GITHUB_PATH"
          "$RUNNER_TEMP/venv/bin/pip" install "$GRAM_SOURCE"
      - name: Fuzz
        working-directory: ${{ env.PAIRS_FOLDER }}
        run: gram fuzz --pair lexer --time 1800 --out "$RUNNER_TEMP/report" --junit "$RUNNER_TEMP/junit.xml"
      - name: Keep the report and the cases
        if: always()
        uses: actions/upload-artifact@v7
        with:
          name: gram-${{ github.run_attempt }}
          path: |
            ${{ runner.temp }}/report
            ${{ runner.temp }}/junit.xml
            ${{ github.workspace }}/**/gram-corpus
      - name: Save for the next night
        if: always()
        uses: actions/cache/save@v6
        with:
          path: |
            ~/.cache/gram
            ~/.local/state/gram
          key: gram-${{ github.run_id }}-${{ github.run_attempt }}
