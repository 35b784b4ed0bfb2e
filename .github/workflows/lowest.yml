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
      - name: Install the sandbox that grading needs
        run: |
          sudo apt-get update && sudo apt-get install --yes bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/lowest "$RUNNER_TEMP/lowest" -n auto
