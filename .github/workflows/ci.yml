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
