name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  PYTHON_VERSION: "3.12"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ env.PYTHON_VERSION }}
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: |
          python packaging/launch.py test -q -n auto
          python packaging/launch.py --version | grep compiled
          python packaging/launch.py self-test

  build:
    strategy:
      fail-fast: false
      matrix:
        # The application runs on no older Linux than it is built on.
        system: [ubuntu-22.04, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ env.PYTHON_VERSION }}
      - run: python packaging/launch.py bundle
      - run: dist/process-modeler/modeler self-test
        env:
          QT_QPA_PLATFORM: offscreen
      - run: python -m pip wheel --no-deps --wheel-dir dist .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: |
            dist/*.whl
            dist/*.tar.gz
            dist/*.dmg
          if-no-files-found: error

  build-windows:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ env.PYTHON_VERSION }}
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq nsis
      - run: python packaging/launch.py windows
      - uses: actions/upload-artifact@v4
        with:
          name: Windows
          path: |
            dist/*.whl
            dist/*.zip
            dist/*.exe
          if-no-files-found: error

  install-windows:
    needs: build-windows
    runs-on: windows-2025
    timeout-minutes: 20
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: Windows
      - shell: pwsh
        run: |
          Start-Process (Get-Item *-setup.exe) -ArgumentList '/S', '/D=C:\Process Modeler' -Wait
          if ((& 'C:\Process Modeler\modeler.exe' --version) -notmatch 'engine compiled') { exit 1 }
          & 'C:\Process Modeler\modeler.exe' self-test
