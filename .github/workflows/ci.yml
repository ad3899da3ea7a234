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
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # a test installs from this clone, and pip cannot clone a shallow one
          persist-credentials: false
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run
