# Copy this to .github/workflows/, in a repository with sidetone.yaml at its root and Sidetone in its package.json.
#
# Only a person accepts a baseline, by running this by hand on the default branch. Do that once to begin with.
# If each green night became the next one's baseline, an agent that got a little worse every night would never be caught.
name: Qualify

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: Make this run the baseline
        type: choice
        default: never
        options: [never, if-it-ships, whatever-the-gate-says]

permissions:
  contents: read

concurrency: qualify

jobs:
  qualify:
    runs-on: ubuntu-latest
    timeout-minutes: 60 # well over the budget's minutes, so that there is a report
    env:
      ACCEPT: ${{ inputs.accept || 'never' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - id: install
        name: Install
        run: |
          npm ci
          echo "$PWD/node_modules/.bin" >> "$GITHUB_PATH"
      # Start your agent here, unless the agent file gives an address that is up already.

      # Reading the cache each night keeps it from expiring. If it is evicted all the same, the gate goes red.
      # Then commit sidetone-baseline.tgz from an earlier night's artifact, or accept a new run.
      - uses: actions/cache/restore@v4
        with:
          path: sidetone-baseline.tgz
          key: sidetone-baseline-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: sidetone-baseline-
      - name: Restore the baseline
        run: if [ -f sidetone-baseline.tgz ]; then sidetone runs restore sidetone-baseline.tgz; fi

      - id: gate
        name: Qualify
        env:
          SLACK_WEBHOOK: ${{ secrets.SLACK_WEBHOOK }}
        run: |
          flags=(--link "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID")
          if [ "$ACCEPT" = never ]; then flags+=(--require-baseline); fi
          if [ -z "$SLACK_WEBHOOK" ]; then flags+=(--no-webhook); fi
          code=0
          sidetone qualify "${flags[@]}" || code=$?
          echo "code=$code" >> "$GITHUB_OUTPUT"
          if [ -f sidetone-report/summary.md ]; then cat sidetone-report/summary.md >> "$GITHUB_STEP_SUMMARY"; fi

      - id: accept
        name: Accept the run, if asked to
        env:
          CODE: ${{ steps.gate.outputs.code }}
        run: |
          case "$ACCEPT $CODE" in
            "if-it-ships 0" | "whatever-the-gate-says "[013]) ;;
            *) exit 0 ;;
          esac
          runs=$(node -p 'require("./sidetone-report/qualification.json").runs.map((run) => run.runId ?? "missing").join(" ")')
          for run in $runs; do sidetone runs accept "$run" --note "By $GITHUB_ACTOR, at $GITHUB_SHA"; done
          sidetone runs export baseline --no-audio --out sidetone-baseline.tgz
          echo "accepted=true" >> "$GITHUB_OUTPUT"
      - if: steps.accept.outputs.accepted == 'true'
        uses: actions/cache/save@v4
        with:
          path: sidetone-baseline.tgz
          key: sidetone-baseline-${{ github.run_id }}-${{ github.run_attempt }}

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: sidetone-report-${{ github.run_attempt }}
          path: |
            sidetone-report
            sidetone-baseline.tgz
      - name: End with the gate's code
        env:
          CODE: ${{ steps.gate.outputs.code }}
        run: exit "$CODE"
