# relnote on PostgreSQL. docs/deploy.md says how to start it.
name: relnote

services:
  relnote:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      RELNOTE_DATABASE: postgres://relnote@postgres/relnote?sslmode=disable
      # Outside the URL, the password needs no escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in deploy/.env}
    env_file:
      - path: relnote.env
        required: false
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 30s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: relnote
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in deploy/.env}
    healthcheck:
      # Over TCP, since the server that first creates the database answers on its socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=relnote]
      interval: 5s
      retries: 12
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped

volumes:
  postgres:
