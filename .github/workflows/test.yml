name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    name: Tests on the PostgreSQL and LocalStack containers
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "25"
          cache: maven
      - uses: stCarolas/setup-maven@v5
        with:
          maven-version: 3.10.3
      - uses: actions/setup-node@v5
        with:
          node-version-file: .node-version
      # The runner has Docker and Chromium already.
      - name: Install the tools from Ubuntu
        run: |
          # Without this policy, installing a server would start it.
          printf '#!/bin/sh\nexit 101\n' | sudo install /dev/stdin /usr/sbin/policy-rc.d
          sudo apt-get update -q
          sudo apt-get install -qy --no-install-recommends faketime pgbouncer prometheus redis-server
      - uses: mamba-org/setup-micromamba@v2
      - name: Install the tools from conda-forge
        # A login shell, in which the action above has set up micromamba.
        shell: bash -el {0}
        run: |
          micromamba create -qy -p "$RUNNER_TEMP/tools" -c conda-forge actionlint docker-compose moto postgresql=18
          sudo ln -sf "$RUNNER_TEMP"/tools/bin/{actionlint,docker-compose,moto_server,pg_dump,psql,pg_basebackup} /usr/local/bin
      - run: ./payonce test
        env:
          PAYONCE_TEST_PARTS: containers
      - run: ./payonce test -f deploy/pom.xml

  model:
    name: The protocol's models
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - name: Install Spin
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy --no-install-recommends spin
      - run: ./payonce model

  images:
    name: A payment through the images
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      COMPOSE_FILE: localstack/compose.yaml
    steps:
      - uses: actions/checkout@v5
      - run: docker compose build
      - run: docker compose up --wait --scale worker=2
      - run: localstack/pay.sh
      - if: failure()
        run: docker compose logs
