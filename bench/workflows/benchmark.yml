name: <name> benchmark

on:
  issue_comment:
    types: [created]

permissions:
  contents: read

jobs:
  measure:
    if: >-
      github.event.issue.pull_request &&
      startsWith(github.event.comment.body, '/benchmark <name>') &&
      contains(fromJSON('["OWNER", "MEMBER"]'), github.event.comment.author_association)
    runs-on: ubuntu-latest
    outputs:
      change: ${{ steps.compare.outputs.change }}
    steps:
      - uses: actions/checkout@v4
        with:
          path: base
      - uses: actions/checkout@v4
        with:
          ref: refs/pull/${{ github.event.issue.number }}/head
          path: head
      - uses: <setup>
        with:
          <language>-version: '<version>'
      - name: Measure both
        run: |
          for side in base head; do
            pushd "$side/<name>"
            <install>
            <build>
            ./benchmarks/run.sh --json > "$RUNNER_TEMP/$side.json"
            popd
          done
      - id: compare
        shell: python
        run: |
          import json, os
          folder = os.environ["RUNNER_TEMP"]
          base, head = (json.load(open(f"{folder}/{side}.json")) for side in ("base", "head"))
          with open(os.environ["GITHUB_OUTPUT"], "a") as output:
              print(f"change={head['<name>'] / base['<name>'] - 1:+.1%}", file=output)

  answer:
    needs: measure
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
          CHANGE: ${{ needs.measure.outputs.change }}
        run: gh pr comment ${{ github.event.issue.html_url }} --body "Time in <name> is $CHANGE"
