# Lastword with its own Postgres. docs/guides/production.md says what goes in .env.
name: lastword

services:
  lastword:
    build: .
    env_file: .env
    environment:
      DATABASE_URL: postgres://lastword@postgres:5432/lastword
      # Outside the URL, where it would need percent-encoding.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      PUBLIC_URL: ${PUBLIC_URL:?set it in .env to the address that people will open}
      SECRET_KEY: ${SECRET_KEY:?set it in .env, from openssl rand -hex 32}
    # For a reverse proxy on this machine, which adds TLS.
    ports:
      - 127.0.0.1:4318:4318
      - 127.0.0.1:4317:4317
    depends_on:
      postgres:
        condition: service_healthy
    init: true
    restart: unless-stopped
    stop_grace_period: 30s

  postgres:
    image: postgres:18
    # db/embedded/tuning.ts and fit-log.ts give the reasons.
    command: >-
      postgres -c shared_buffers=1GB -c max_wal_size=4GB -c checkpoint_timeout=15min -c random_page_cost=1.1
      -c max_locks_per_transaction=512 -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: lastword
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql
    # Parallel queries share memory through /dev/shm, which is 64 MB unless set.
    shm_size: 1gb
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=lastword]
      interval: 2s
      retries: 30
    restart: unless-stopped
    stop_grace_period: 60s

volumes:
  postgres:
