# All of Payonce in containers, for trying it out: see docs/operators/containers.md.
# The passwords here are no secret, so every port is published on loopback only.
name: payonce

x-service: &service
  mem_limit: 768m
  # A worker takes up to 20 s to finish its calls, and then its web server stops.
  stop_grace_period: 60s
  restart: on-failure

x-settings: &settings
  PAYONCE_DATABASE_URL: postgresql://payonce_service:local-service@postgres:5432/payonce
  PAYONCE_LOG_FORMAT: text

x-queues: &queues
  PAYONCE_SQS_ENDPOINT: http://localstack:4566
  PAYONCE_PAYMENTS_QUEUE_URL: http://localstack:4566/queue/us-east-1/000000000000/payonce-payments
  PAYONCE_WEBHOOKS_QUEUE_URL: http://localstack:4566/queue/us-east-1/000000000000/payonce-webhooks
  AWS_REGION: us-east-1
  AWS_ACCESS_KEY_ID: test
  AWS_SECRET_ACCESS_KEY: test
  AWS_EC2_METADATA_DISABLED: "true"

services:
  postgres:
    image: postgres:18
    environment:
      POSTGRES_DB: payonce
      POSTGRES_PASSWORD: local-owner
    configs:
      - source: service-role
        target: /docker-entrypoint-initdb.d/service-role.sql
    volumes:
      - postgres:/var/lib/postgresql
    shm_size: 256m
    healthcheck:
      # Over TCP, because the server that runs the first-start scripts listens on its socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 2s
      start_period: 60s

  localstack:
    # Later images need an account's token.
    image: localstack/localstack:4.14.0
    environment:
      SERVICES: sqs
      SQS_ENDPOINT_STRATEGY: path
      DISABLE_EVENTS: "1"
    volumes:
      - ./create-queues.sh:/etc/localstack/init/ready.d/create-queues.sh:ro
    ports:
      - 127.0.0.1:4566:4566
    healthcheck:
      # LocalStack only logs a script that fails, so this asks for the last thing that ours sets.
      test: >-
        awslocal sqs get-queue-attributes --attribute-names RedrivePolicy
        --queue-url http://127.0.0.1:4566/queue/us-east-1/000000000000/payonce-webhooks | grep -q webhooks-dead
      interval: 5s
      start_period: 120s

  migrate:
    build: {context: .., dockerfile: Dockerfile.api, target: migrate}
    environment:
      PAYONCE_DATABASE_URL: postgresql://postgres:local-owner@postgres:5432/payonce
      PAYONCE_SERVICE_ROLE: payonce_service
    depends_on:
      postgres: {condition: service_healthy}

  simulator:
    <<: *service
    build: {context: .., dockerfile: Dockerfile.api, target: simulator}
    # Its heap holds the whole ledger.
    mem_limit: 2g
    command:
      - --data
      - /data
      - --allow-webhook-host
      - api
      - --webhook-url
      - http://api:8080/v1/gateway-events/stripe
      - --webhook-secret
      - &webhook-secret whsec_local
    volumes:
      - simulator:/data
    ports:
      - 127.0.0.1:8090:8090

  api:
    <<: *service
    build: {context: .., dockerfile: Dockerfile.api, target: api}
    environment:
      <<: *settings
      PAYONCE_ADMIN_USER: admin
      PAYONCE_ADMIN_PASSWORD: local-admin-password
      PAYONCE_GATEWAY_WEBHOOK_SECRET: *webhook-secret
      PAYONCE_OIDC_ISSUER: ${PAYONCE_OIDC_ISSUER:-}
      PAYONCE_OIDC_CLIENT_ID: ${PAYONCE_OIDC_CLIENT_ID:-}
      PAYONCE_OIDC_CLIENT_SECRET: ${PAYONCE_OIDC_CLIENT_SECRET:-}
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:8081:8081
    depends_on:
      migrate: {condition: service_completed_successfully}

  relay:
    <<: *service
    build: {context: .., dockerfile: Dockerfile.worker, target: relay}
    environment:
      <<: [*settings, *queues]
      PAYONCE_GATEWAY_RATE: "0"
    depends_on:
      migrate: {condition: service_completed_successfully}
      localstack: {condition: service_healthy}

  # With no published port and no fixed name, it can be scaled.
  worker:
    <<: *service
    build: {context: .., dockerfile: Dockerfile.worker, target: worker}
    environment:
      <<: [*settings, *queues]
      PAYONCE_GATEWAY_URL: http://simulator:8090
      PAYONCE_GATEWAY_KEY: sk_test_payonce
      PAYONCE_DATABASE_POOL_SIZE: "4"
    depends_on:
      migrate: {condition: service_completed_successfully}
      localstack: {condition: service_healthy}
      simulator: {condition: service_healthy}

configs:
  service-role:
    content: create role payonce_service login password 'local-service';

volumes:
  postgres:
  simulator:
