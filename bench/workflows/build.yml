name: <name> build

on:
  workflow_call:
    inputs:
      ref:
        description: The commit to build
        required: true
        type: string
      channel:
        description: The channel that the version is labelled with
        default: dev
        type: string
    outputs:
      version:
        value: ${{ jobs.build.outputs.version }}

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    outputs:
      version: ${{ steps.version.outputs.version }}
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ inputs.ref }}
          fetch-depth: 0
      - uses: <setup>
        with:
          <language>-version: '<version>'
      - id: version
        name: Work out the version
        run: |
          tag=$(git describe --tags --match '<name>-v*' --always)
          version="${tag#<name>-v}"
          if [ "${{ inputs.channel }}" != stable ]; then
            version="$version-${{ inputs.channel }}.${{ github.run_number }}"
          fi
          echo "version=$version" >> "$GITHUB_OUTPUT"
      - name: Build
        working-directory: <name>
        env:
          VERSION: ${{ steps.version.outputs.version }}
        run: |
          <install>
          <build>
          (cd dist && sha256sum -- * > SHA256SUMS)
      - uses: actions/upload-artifact@v4
        with:
          name: <name>-dist
          path: <name>/dist/
          if-no-files-found: error
