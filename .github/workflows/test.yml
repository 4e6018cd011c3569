name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # The version whose Clippy the code is clean under.
  RUST: "1.95"

defaults:
  run:
    shell: bash

jobs:
  # Every linter and test, the page's too.
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup default "$RUST"
      - run: CHROMIUM=$(command -v google-chrome) .ci/run

  others:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup default "$RUST"
      - run: cargo test --locked --no-fail-fast
      - name: Test the Python package
        if: ${{ !cancelled() }}
        env:
          MATURIN_PEP517_ARGS: --profile dev
        run: |
          python -m pip install . --requirement scripts/requirements.txt
          python -m pytest

  webassembly:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup default "$RUST"
      - run: scripts/platforms wasm
