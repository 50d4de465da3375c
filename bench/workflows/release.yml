name: <name> release

on:
  push:
    tags: ['<name>-v*']
  workflow_dispatch:
    inputs:
      channel:
        description: Where to publish
        type: choice
        options: [stable, beta]
        default: beta
      dry-run:
        description: Build, but publish nothing
        type: boolean
        default: true

permissions: {}

jobs:
  build:
    permissions:
      contents: read
    uses: ./.github/workflows/<name>-build.yml
    with:
      ref: ${{ github.ref }}
      channel: ${{ inputs.channel || 'stable' }}

  publish:
    needs: build
    if: ${{ !inputs.dry-run }}
    runs-on: ubuntu-latest
    environment: <name>-release
    permissions:
      contents: write
      id-token: write
      attestations: write
    env:
      VERSION: ${{ needs.build.outputs.version }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: <setup>
        with:
          <language>-version: '<version>'
      - uses: actions/download-artifact@v4
        with:
          name: <name>-dist
          path: <name>/dist
      - uses: actions/attest-build-provenance@v2
        with:
          subject-path: <name>/dist/*
      - name: Publish
        working-directory: <name>
        env:
          REGISTRY_TOKEN: ${{ secrets.REGISTRY_TOKEN }}
        run: |
          (cd dist && sha256sum --check SHA256SUMS)
          <publish>
      - name: Write the release notes
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          previous=$(git tag --list '<name>-v*' --sort=-version:refname | sed -n 2p)
          {
            echo "## <name> $VERSION"
            git log --format='- %s' "$previous..HEAD" -- <name>
          } > notes.md
          gh release create "$GITHUB_REF_NAME" --notes-file notes.md <name>/dist/*

  announce:
    needs: [build, publish]
    runs-on: ubuntu-latest
    steps:
      - env:
          WEBHOOK: ${{ secrets.CHAT_WEBHOOK }}
        run: |
          jq -n --arg text "<name> ${{ needs.build.outputs.version }} is out" '{text: $text}' |
            curl --fail --silent --json @- "$WEBHOOK"
