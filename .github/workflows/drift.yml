name: Drift

on:
  pull_request:

permissions:
  contents: read

jobs:
  drift:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: cargo xtask codegen --check
      - run: cargo xtask drift --against "$BASE" --format markdown --fail-on none >> "$GITHUB_STEP_SUMMARY"
      - run: cargo xtask drift --against "$BASE" --format github
