name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # Debian as root, where the tests install Chromium and a second Postgres themselves.
    container:
      image: node:24-bookworm
      options: --init --ipc=host
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends python3-venv
      - run: .ci/run

  citus:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      TEST_DATABASE_URL: postgres://postgres@127.0.0.1:5440/postgres
      REQUIRE_CITUS: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      # On the host's network, so that the tests and the nodes know each node by the same address.
      - name: Start a coordinator and two workers
        timeout-minutes: 5
        run: |
          for port in 5440 5441 5442; do
            docker run --detach --network host --shm-size 1g -e PGPORT="$port" -e POSTGRES_HOST_AUTH_METHOD=trust \
              citusdata/citus:13.0 -c max_locks_per_transaction=512
            until pg_isready -h 127.0.0.1 -p "$port"; do sleep 1; done
          done
          psql "$TEST_DATABASE_URL" -c "select citus_set_coordinator_host('127.0.0.1', 5440),
            citus_add_node('127.0.0.1', 5441), citus_add_node('127.0.0.1', 5442)"
      - run: npm ci
      - run: npm run test:unit -- --project db --maxWorkers=1
