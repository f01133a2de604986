# Copy to .github/workflows/, and set the repository variable EXACTIFY_GIT to exactify's git URL.
name: Schemas

on:
  pull_request:
  schedule:
    - cron: "17 6 * * 1"

permissions:
  contents: read

jobs:
  drift:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          submodules: recursive
      - run: cargo install --locked --git "$SOURCE" exactify
        env:
          SOURCE: ${{ vars.EXACTIFY_GIT }}
      - run: exactify generate --check
      - if: github.event_name == 'pull_request'
        run: exactify drift --against "$BASE" --format github
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
      - if: github.event_name == 'schedule'
        run: exactify drift --upstream --fail-on any --format markdown >> "$GITHUB_STEP_SUMMARY"
      # To review the update, download it and run `git apply update.patch` on a branch.
      - if: failure() && github.event_name == 'schedule'
        run: |
          exactify drift --upstream --update
          git add --all
          git diff --cached --binary > "$RUNNER_TEMP/update.patch"
      - if: failure() && github.event_name == 'schedule'
        uses: actions/upload-artifact@v4
        with:
          name: update
          path: ${{ runner.temp }}/update.patch
