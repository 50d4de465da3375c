name: <name> CI

on:
  push:
    branches: [main, 'release/**']
    paths: ['<name>/**', '.github/workflows/<name>-*.yml']
  pull_request:
    paths: ['<name>/**', '.github/workflows/<name>-*.yml']
  merge_group:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash
    working-directory: <name>

jobs:
  changes:
    runs-on: ubuntu-latest
    outputs:
      code: ${{ steps.changed.outputs.code }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: changed
        name: Is it more than documentation?
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          if git diff --name-only "$BASE" HEAD -- . | grep -qv '^<name>/docs/'; then
            echo code=true >> "$GITHUB_OUTPUT"
          else
            echo code=false >> "$GITHUB_OUTPUT"
          fi

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: <setup>
        with:
          <language>-version: '<version>'
      - run: <install>
      - name: Lint
        run: <lint>
      - name: Check that generated files are current
        run: |
          make -C ../tools generate COMPONENT=<name>
          git diff --exit-code || {
            echo "::error::Run make generate in <name> and commit the result"
            exit 1
          }

  test:
    name: Test ${{ matrix.version }} on ${{ matrix.os }}
    needs: changes
    if: needs.changes.outputs.code == 'true'
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        version: ['<older>', '<version>']
        exclude:
          - os: windows-latest
            version: '<older>'
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: <setup>
        with:
          <language>-version: ${{ matrix.version }}
      - uses: actions/cache@v4
        with:
          path: <cache>
          key: <name>-${{ runner.os }}-${{ matrix.version }}-${{ hashFiles('<name>/<lock>') }}
          restore-keys: |
            <name>-${{ runner.os }}-${{ matrix.version }}-
            <name>-${{ runner.os }}-
      - run: <install>
      - name: Test
        run: <test>
      - uses: actions/upload-artifact@v4
        if: always() && matrix.os == 'ubuntu-latest'
        with:
          name: <name>-coverage-${{ matrix.version }}
          path: <name>/coverage/
          retention-days: 5

  build:
    needs: [lint, changes]
    if: needs.changes.outputs.code == 'true'
    uses: ./.github/workflows/<name>-build.yml
    with:
      ref: ${{ github.sha }}

  passed:
    if: always()
    needs: [lint, test, build]
    runs-on: ubuntu-latest
    steps:
      - if: contains(needs.*.result, 'failure') || contains(needs.*.result, 'cancelled')
        working-directory: .
        run: exit 1
