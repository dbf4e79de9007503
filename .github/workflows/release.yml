name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - name: Build the archive for macOS
        if: runner.os == 'macOS'
        run: |
          rustup default 1.95.0
          cargo xtask dist
          mv target/dist dist
      # Many clusters have glibc 2.28, and a program built on the runner itself would need a later
      # one. So on Linux the archive is built in the same manylinux container as the wheel.
      - name: Build the wheel, and the archive for Linux
        uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: 1.95.0
          manylinux: "2_28"
          before-script-linux: |
            cargo xtask dist
            mv "${CARGO_TARGET_DIR:-target}/dist" dist
          args: --release --locked --manifest-path crates/python/Cargo.toml --out dist
      - name: Check that the program needs no glibc after 2.28
        if: runner.os == 'Linux'
        shell: bash
        run: |
          tar -xzf dist/tourmeet-*-linux.tar.gz -C "$RUNNER_TEMP" --strip-components=1
          needed=$(objdump -T "$RUNNER_TEMP/tourmeet" | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)
          echo "The program needs $needed"
          printf '%s\n' "$needed" GLIBC_2.28 | sort -V --check=quiet
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
