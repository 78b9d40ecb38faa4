name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-24.04 }
          - { system: windows, runner: windows-2025 }
          - { system: macos, runner: macos-15 }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: packaging/pins.txt
      - name: Check style, types and imports
        if: matrix.system == 'linux'
        run: python packaging/dev.py lint
      - name: Test
        run: python packaging/dev.py test
      - name: Install NSIS
        if: matrix.system == 'windows'
        run: choco install nsis --yes --no-progress
      - name: Build and smoke-test
        run: python packaging/build ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        with:
          name: linreg-${{ matrix.system }}
          path: dist/
          compression-level: 0
          if-no-files-found: error
