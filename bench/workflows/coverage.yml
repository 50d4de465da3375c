name: <name> coverage comment

on:
  workflow_run:
    workflows: [<name> CI]
    types: [completed]

permissions:
  actions: read
  pull-requests: write

jobs:
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.conclusion == 'success'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: <name>-coverage-<version>
          path: ${{ runner.temp }}/coverage
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - uses: actions/github-script@v7
        with:
          script: |
            const fs = require('fs');
            const file = `${process.env.RUNNER_TEMP}/coverage/summary.json`;
            const percent = Number(JSON.parse(fs.readFileSync(file, 'utf8')).lines);
            const body = `Tests cover ${percent.toFixed(1)}% of the lines of <name>.`;
            for (const { number } of context.payload.workflow_run.pull_requests) {
              const issue = { ...context.repo, issue_number: number };
              const comments = await github.paginate(github.rest.issues.listComments, issue);
              const earlier = comments.find((comment) => comment.body.endsWith('of <name>.'));
              if (earlier) {
                await github.rest.issues.updateComment({ ...issue, comment_id: earlier.id, body });
              } else {
                await github.rest.issues.createComment({ ...issue, body });
              }
            }
