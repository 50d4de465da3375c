name: <name> labels

on:
  pull_request_target:
    types: [opened, edited, synchronize]
    paths: ['<name>/**']

permissions:
  contents: read
  pull-requests: write

jobs:
  label:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/labeler@v5
        with:
          configuration-path: <name>/labeler.yml
      - name: Check the title
        env:
          TITLE: ${{ github.event.pull_request.title }}
        run: |
          if ! grep -Eq '^(feat|fix|docs|chore)\(<name>\): ' <<< "$TITLE"; then
            echo '::error::Start the title like this: fix(<name>): '
            exit 1
          fi
