name: <name> integration tests

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review]
  schedule:
    - cron: '17 3 * * 1-5'

permissions:
  contents: read

jobs:
  integration:
    if: github.event_name == 'schedule' || !github.event.pull_request.draft
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
        postgres: [15, 17]
    services:
      database:
        image: postgres:${{ matrix.postgres }}
        env:
          POSTGRES_HOST_AUTH_METHOD: trust
        ports: ['5432:5432']
        options: --health-cmd pg_isready --health-interval 5s --health-retries 10
    env:
      DATABASE_URL: postgres://postgres@localhost/<name>
      SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: recursive
      - uses: <setup>
        with:
          <language>-version: '<version>'
      - uses: actions/cache/restore@v4
        with:
          path: <cache>
          key: <name>-${{ runner.os }}-<version>-${{ hashFiles('<name>/<lock>') }}
      - name: Prepare the database
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends postgresql-client
          createdb --host localhost --username postgres <name>
          for migration in <name>/migrations/*.sql; do
            echo "::group::$migration"
            psql "$DATABASE_URL" --set ON_ERROR_STOP=1 --file "$migration"
            echo "::endgroup::"
          done
      - name: Start the other services
        run: |
          docker compose up --detach --scale <name>=0
          for attempt in $(seq 30); do
            curl --fail --silent http://localhost:8080/health && exit 0
            echo "Waiting for the neighbours of <name> ($attempt)"
            sleep 2
          done
          exit 1
      - name: Test
        working-directory: <name>
        run: |
          <install>
          INTEGRATION=1 <test>
      - if: failure()
        run: docker compose logs --no-color > <name>-services.log
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: <name>-logs-${{ matrix.postgres }}-${{ matrix.shard }}
          path: <name>-services.log

  report:
    needs: integration
    if: failure() && github.event_name == 'schedule'
    runs-on: ubuntu-latest
    permissions:
      issues: write
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
          RUN: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
        run: gh issue create --repo "$GITHUB_REPOSITORY" --title 'Nightly <name> failed' --body "$RUN"
