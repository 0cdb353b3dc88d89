# Copy this to .github/workflows/drill.yml. Replace OWNER/fleetsim@COMMIT with the repository that
# holds your copy of fleetsim and a commit of it, and `infra` with your folder of .tf files.
name: Drill

on:
  pull_request:
    paths: ["infra/**"]

permissions:
  contents: read
  pull-requests: write

# An older run must not overwrite the comment of a newer one.
concurrency:
  group: drill-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  drill:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          # The merge commit and its parents, so that the gate has nothing to fetch.
          fetch-depth: 2
          persist-credentials: false
      - uses: OWNER/fleetsim@COMMIT
        with:
          path: infra
          flags: |
            --tolerance 5
