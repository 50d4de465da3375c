name: <name> dependencies

on:
  schedule:
    - cron: '41 5 * * 1'
  workflow_dispatch:

jobs:
  update:
    if: github.repository_owner == 'example'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - id: app
        uses: actions/create-github-app-token@v2
        with:
          app-id: ${{ vars.BOT_ID }}
          private-key: ${{ secrets.BOT_KEY }}
      - uses: actions/checkout@v4
        with:
          token: ${{ steps.app.outputs.token }}
      - uses: <setup>
        with:
          <language>-version: '<version>'
      - working-directory: <name>
        run: <update>
      - name: Propose the change
        env:
          GH_TOKEN: ${{ steps.app.outputs.token }}
        run: |
          git diff --quiet -- <name>/<lock> && exit 0
          branch="update-<name>-$(date +%F)"
          git config user.name 'update bot'
          git config user.email bot@example.invalid
          git switch --create "$branch"
          git commit --all --message 'Update the dependencies of <name>'
          git push --force origin "$branch"
          gh pr create --fill --label dependencies
