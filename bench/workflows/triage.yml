name: <name> triage

on:
  issues:
    types: [opened]
  schedule:
    - cron: '5 1 * * *'

permissions:
  issues: write

jobs:
  route:
    if: github.event_name == 'issues'
    runs-on: ubuntu-latest
    steps:
      - env:
          GH_TOKEN: ${{ secrets.GITHUB_TOKEN }}
        run: |
          if echo "${{ github.event.issue.title }}" | grep -qi <name>; then
            gh issue edit ${{ github.event.issue.html_url }} --add-label <name>
          fi

  stale:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/stale@v9
        with:
          only-labels: <name>,needs-answer
          days-before-stale: 30
          days-before-close: 14
          stale-issue-message: This closes in two weeks unless the question above gets an answer.
