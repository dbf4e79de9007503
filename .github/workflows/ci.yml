name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      # Pinned, so that a new clippy lint does not fail an unrelated change.
      - run: rustup default 1.95.0
      - uses: Swatinem/rust-cache@v2
      - run: bash .ci/run
