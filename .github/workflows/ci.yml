name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    # The sandbox's tests need root, and Debian's chromium is an ordinary package.
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # a test installs from this clone, and pip cannot clone a shallow one
          persist-credentials: false
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run

  student-kit:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      GRADER_REQUIRE_ALL: "1"
      PYTHONUTF8: "1" # for the tests themselves; they run the kit without it
    steps:
      - run: git config --global core.autocrlf false # it would alter the sample PDFs
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python run.py pytest tests/test_kit.py -n0 -m "installs and not wine"
