name: Upstream

on:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  upstream:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: cargo xtask drift --upstream --fail-on any --format markdown >> "$GITHUB_STEP_SUMMARY"
      # To review the update, download it and run `git apply update.patch` on a branch.
      - if: failure()
        run: |
          cargo xtask drift --upstream --update
          git add --all
          git diff --cached --binary > "$RUNNER_TEMP/update.patch"
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: update
          path: ${{ runner.temp }}/update.patch
