name: Test the lowest versions

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lowest:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install uv
      - run: .ci/lowest "$RUNNER_TEMP/lowest" -n auto
