# Builds every package for a version tag, and attaches them to a draft release.
name: release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest images, since a binary needs a glibc as new as the one it was built on.
          - { os: ubuntu-22.04, platform: linux-x64 }
          - { os: ubuntu-22.04-arm, platform: linux-arm64 }
          - { os: macos-15-intel, platform: darwin-x64 }
          - { os: macos-15, platform: darwin-arm64 }
    runs-on: ${{ matrix.os }}
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 20 }
      - uses: actions/setup-python@v6
        with: { python-version: '3.11' }
      - uses: actions/setup-go@v6
        with: { go-version-file: bindings-go/go.mod }
      - run: rustup update stable
      - run: make test
      - name: Package the wheel, the command and the C library
        run: |
          .venv/bin/maturin build --release --out dist
          make install PREFIX=/usr/local DESTDIR="$PWD/staged"
          tar -czf "dist/outcap-$PLATFORM.tar.gz" -C staged/usr/local .
          cp bindings-node/*.node bindings-node/outcap-filter.* dist/
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with: { path: dist, merge-multiple: true }
      - name: Package the sdist, and one npm tarball with every platform's addon
        run: |
          pipx run maturin sdist --out dist
          # An artifact keeps no permissions.
          chmod +x dist/outcap-filter.*
          mv dist/*.node dist/outcap-filter.* bindings-node/
          # `npm pack` would run `prepare`, and replace an addon with one built here.
          npm pkg delete scripts.prepare
          npm pack --pack-destination dist . ./mcp-server
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md dist/*
