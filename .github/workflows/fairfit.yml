# Reproduces the pipeline, reports how the model changed, and runs the gate. It uploads nothing.
name: fairfit

on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read

env:
  DVC_NO_ANALYTICS: "1"

jobs:
  pipeline:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash
        working-directory: .
    env:
      BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
    outputs:
      summary: ${{ steps.summary.outputs.text }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
          # The commit whose dvc.lock the author made, not its merge with the base.
          ref: ${{ github.event.pull_request.head.sha || github.sha }}

      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"

      - name: Install
        run: |
          if [ -f fairfit-requirements.txt ]; then
            pip install -r fairfit-requirements.txt
          else
            pip install -r requirements.lock -e .
          fi

      - name: Check that the committed results are current
        run: fairfit check --stale

      - name: Find the base
        if: ${{ !cancelled() }}
        run: |
          if git cat-file -e "$BASE^{commit}" || git fetch --quiet origin "$BASE"; then
            # A push replaces what was there. A branch answers only for what it changed.
            [ "${GITHUB_EVENT_NAME:-}" = push ] || BASE=$(git merge-base "$BASE" HEAD)
          else
            # A force push has left it behind, so take the model before this one, if there is one.
            BASE=$(git log --first-parent --format=%H --skip=1 --max-count=1 -- dvc.lock)
          fi
          echo "BASE_COMMIT=$BASE" >> "$GITHUB_ENV"

      # Give this step and the next two the remote's credentials, as `env` from secrets.
      - name: Reproduce
        if: ${{ !cancelled() }}
        run: |
          dvc pull --allow-missing || echo "Not everything could be pulled."
          # Without the data, the gate asks the remote why.
          if dvc repro ingest; then
            dvc repro
            echo "REPRODUCED=yes" >> "$GITHUB_ENV"
          fi

      - name: Gate
        if: ${{ !cancelled() }}
        run: fairfit check ${BASE_COMMIT:+--against "$BASE_COMMIT"} | tee "$RUNNER_TEMP/gate.txt"

      - name: Summarise
        id: summary
        if: ${{ !cancelled() }}
        run: |
          {
            printf '## %s\n\n' "$GITHUB_WORKFLOW"
            sed 's/^/    /' "$RUNNER_TEMP/gate.txt"
            echo
            if [ -z "$BASE_COMMIT" ]; then
              echo "There is no earlier model to compare with."
            else
              if [ -n "${REPRODUCED:-}" ]; then
                fairfit compare "$BASE_COMMIT" --md || echo "The models could not be compared: see the log."
              fi
              printf '\n<details><summary>dvc metrics diff</summary>\n\n'
              dvc metrics diff "$BASE_COMMIT" --md || echo "There is no diff: see the log."
              printf '\n</details>\n'
            fi
          } > "$RUNNER_TEMP/summary.md"
          cat "$RUNNER_TEMP/summary.md" >> "$GITHUB_STEP_SUMMARY"
          echo "text=$(head -c 60000 "$RUNNER_TEMP/summary.md" | base64 -w0)" >> "$GITHUB_OUTPUT"

  # The only job that may write, and it runs none of the pull request's code.
  comment:
    needs: pipeline
    if: ${{ !cancelled() && needs.pipeline.outputs.summary && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - name: Comment
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          SUMMARY: ${{ needs.pipeline.outputs.summary }}
        run: |
          export MARK="<!-- $GITHUB_WORKFLOW -->"
          { echo "$MARK"; echo "$SUMMARY" | base64 -d; } > "$RUNNER_TEMP/comment.md"
          issues="repos/$GITHUB_REPOSITORY/issues"
          earlier=$(gh api --paginate "$issues/$NUMBER/comments" \
            --jq '.[] | select(.user.type == "Bot" and (.body | startswith(env.MARK))) | .id' | tail -n 1)
          if [ -n "$earlier" ]; then
            gh api --method PATCH "$issues/comments/$earlier" --field "body=@$RUNNER_TEMP/comment.md"
          else
            gh api --method POST "$issues/$NUMBER/comments" --field "body=@$RUNNER_TEMP/comment.md"
          fi
