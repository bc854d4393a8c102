# Copy this to .github/workflows/evals.yml. docs/operations.md explains it.
name: evals

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:
    inputs:
      start_empty:
        description: Start a new warehouse, with no history
        type: boolean
        default: false

permissions:
  actions: read
  contents: read
  pull-requests: write

# Jobs of one branch take turns, so that none saves over another's records.
concurrency:
  group: evals-${{ github.ref }}
  cancel-in-progress: false

defaults:
  run:
    shell: bash

jobs:
  evals:
    runs-on: ubuntu-latest
    env:
      SCOREHOUSE_HOME: warehouse
      RUN_ID: ci-${{ github.run_id }}-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install
        run: pip install -r requirements.txt # yours, with scorehouse in it

      - name: Restore the home
        if: ${{ !inputs.start_empty }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh api "repos/$GITHUB_REPOSITORY/actions/artifacts?name=scorehouse-home&per_page=100" > artifacts.json
          saved_by=$(python - <<'END'
          import json, sys

          def is_ours(run):  # a fork can have a branch called main too
              return run["head_branch"] == "main" and run["head_repository_id"] == run["repository_id"]

          homes = [each for each in json.load(open("artifacts.json"))["artifacts"] if is_ours(each["workflow_run"])]
          newest = max(homes, key=lambda each: each["created_at"], default=None)
          if not newest or newest["expired"]:
              sys.exit("No saved home. For a new one, run this workflow on main with start_empty.")
          print(newest["workflow_run"]["id"])
          END
          )
          gh run download "$saved_by" --name scorehouse-home --dir saved
          mkdir -p "$SCOREHOUSE_HOME"
          tar -xzf saved/home.tar.gz -C "$SCOREHOUSE_HOME"

      - name: Evaluate
        run: |
          mkdir -p "results/$RUN_ID"
          if [ "$GITHUB_EVENT_NAME" != schedule ]; then
            ./evaluate.sh "$RUN_ID" "results/$RUN_ID" # yours: it writes that run's results there
          fi

      - name: Refresh
        id: refresh
        run: |
          scorehouse refresh "results/$RUN_ID" --run "$RUN_ID" --strict --format json | tee refresh.json
          python - >> "$GITHUB_OUTPUT" <<'END'
          import json

          done = json.load(open("refresh.json"))
          print(f"old={done['previous_build_id'] or done['build_id']}")
          print(f"new={done['build_id']}")
          END
          tar -czf home.tar.gz -C "$SCOREHOUSE_HOME" .

      # This comes before the checks, so that a run which fails them is still kept.
      - name: Save the home
        if: ${{ github.ref == 'refs/heads/main' }}
        uses: actions/upload-artifact@v4
        with:
          name: scorehouse-home
          path: home.tar.gz
          retention-days: 90
          compression-level: 0
          if-no-files-found: error
          overwrite: true # for a job that is run again

      - name: Gate
        if: ${{ github.event_name != 'schedule' && !inputs.start_empty }}
        run: |
          scorehouse gate --baseline previous --candidate "$RUN_ID" --format markdown | tee gate.md

      - name: Check the leaders
        if: ${{ !cancelled() && steps.refresh.outcome == 'success' }}
        env:
          OLD: ${{ steps.refresh.outputs.old }}
          NEW: ${{ steps.refresh.outputs.new }}
        run: |
          scorehouse diff "$OLD" "$NEW" --fail-on leader-change --format markdown | tee diff.md

      - name: Write the summary
        if: ${{ !cancelled() }}
        run: |
          for check in gate diff; do
            if [ -s "$check.md" ]; then
              printf '## %s\n\n%s\n\n' "$check" "$(cat "$check.md")"
            elif [ "$GITHUB_EVENT_NAME" = pull_request ]; then
              printf '## %s\n\nIt gave no verdict. The log of the job says why.\n\n' "$check"
            fi
          done > summary.md
          cat summary.md >> "$GITHUB_STEP_SUMMARY"

      # A fork's token cannot comment, and a comment holds at most 65,536 characters.
      - name: Comment
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          if [ "$(wc -c < summary.md)" -gt 60000 ]; then
            { grep -hE '^(PASS|FAIL|INCONCLUSIVE):' summary.md; echo "The job's summary has the rest."; } > short.md
            mv short.md summary.md
          fi
          gh pr comment "$NUMBER" --body-file summary.md --edit-last --create-if-none
