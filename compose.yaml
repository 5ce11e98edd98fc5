# One host, with PostgreSQL and Redis. docs/server.md says what to put in .env.
x-crisismark: &crisismark
  build: .
  restart: unless-stopped
  environment:
    CRISISMARK_URL: ${CRISISMARK_URL:-}
    CRISISMARK_SECRET: ${CRISISMARK_SECRET:?set it in .env}
    CRISISMARK_DATABASE_URL: postgresql://crisismark@database/crisismark
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    CRISISMARK_REDIS_URL: redis://broker
  volumes: [data:/data]
  depends_on:
    database: { condition: service_healthy }
    broker: { condition: service_started }

services:
  web:
    <<: *crisismark
    command: serve --host 0.0.0.0 --no-workers
    ports: ["127.0.0.1:8000:8000"]
  fast:
    <<: *crisismark
    command: worker --queue fast
  heavy:
    <<: *crisismark
    command: worker --queue heavy
  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: crisismark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username crisismark
      interval: 3s
      retries: 20
  broker:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data:
  database:
