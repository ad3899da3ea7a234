name: Lab 6

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the grader
        run: |
          if [ -d lab6 ]; then cd lab6; fi
          python -m pip install "$(printf '%s\n' ./lab6_grader-*.whl | sort -V | tail -n 1)" # the latest release
          if [ -f requirements.txt ]; then python -m pip install -r requirements.txt; fi
          if grep -rqE --include='*.py' --include='*.ipynb' '(import|from) torch' .; then python -m pip install torch; fi
      # The whole repository, so that code from an earlier lab can be imported.
      - name: Check the lab
        run: grader check . --out "$RUNNER_TEMP/report"
      - name: Keep the report
        if: always()
        uses: actions/upload-artifact@v7
        with:
          name: lab6-report
          path: ${{ runner.temp }}/report
