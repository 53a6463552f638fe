# The service, Valkey, two workers and the reference agent. See docs/workers.md.
#
#   printf 'SIDETONE_TOKEN=%s\nQUEUE_PASSWORD=%s\n' $(openssl rand -hex 16) $(openssl rand -hex 16) > .env
#   docker compose up --build --wait
#   docker compose exec service sidetone qualify /project
#
# SIP and SDP carry addresses, so audio does not survive Docker's NAT or published ports. The workers and the reference
# agent therefore share one network, and reach each other directly. For an agent outside it, use `host-worker`.
name: sidetone

x-sidetone: &sidetone
  build: .
  init: true
  restart: unless-stopped

x-worker: &worker
  <<: *sidetone
  # The variables that the agent file's channels name.
  env_file:
    - { path: workers.env, required: false }
  volumes:
    - cache:/cache
  depends_on:
    valkey: { condition: service_healthy }
  # Time for its calls to finish.
  stop_grace_period: 10m
  healthcheck:
    test: ["CMD-SHELL", 'sidetone worker --list --name "$$HOSTNAME"']
    interval: 30s
    start_period: 30s

services:
  valkey:
    image: valkey/valkey:9
    restart: unless-stopped
    # It keeps nothing on disk: a run posts again whatever the queue has lost.
    command:
      [
        "valkey-server",
        "--save",
        "",
        "--requirepass",
        "${QUEUE_PASSWORD:?Set it in .env, to random letters and digits}",
      ]
    environment:
      REDISCLI_AUTH: ${QUEUE_PASSWORD}
    ports:
      - "127.0.0.1:6379:6379"
    healthcheck:
      test: ["CMD-SHELL", "valkey-cli ping | grep -q PONG"]
      interval: 5s

  service:
    <<: *sidetone
    command: ["sidetone", "serve", "/project", "--host", "0.0.0.0"]
    environment:
      SIDETONE_TOKEN: ${SIDETONE_TOKEN:?Set it in .env, to at least 32 random characters}
      SIDETONE_QUEUE: redis://:${QUEUE_PASSWORD}@valkey:6379
    # The variables that the world, the models and the speech services name.
    env_file:
      - { path: service.env, required: false }
    ports:
      - "127.0.0.1:8600:8600"
    volumes:
      - ${SIDETONE_PROJECT:-./examples/compose}:/project:ro
      - data:/data
      - cache:/cache
    depends_on:
      valkey: { condition: service_healthy }
    stop_grace_period: 70s
    healthcheck:
      test: ["CMD", "node", "-e", "fetch('http://127.0.0.1:8600/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 30s
      start_period: 30s

  worker:
    <<: *worker
    command: ["sh", "-c", 'exec sidetone worker --name "$$HOSTNAME" --label compose']
    environment:
      SIDETONE_QUEUE: redis://:${QUEUE_PASSWORD}@valkey:6379
    deploy:
      replicas: 2

  # On Linux, it calls from the host's own addresses, with no NAT of Docker's in the way.
  host-worker:
    <<: *worker
    profiles: [host]
    network_mode: host
    command: ["sh", "-c", 'exec sidetone worker --name "$$HOSTNAME" --label host']
    environment:
      SIDETONE_QUEUE: redis://:${QUEUE_PASSWORD}@127.0.0.1:6379

  agent:
    <<: *sidetone
    # By its name it binds its address on the network, and writes that in SDP.
    command: ["sidetone", "demo", "agent", "--host", "agent", "--world", "http://service:8701"]
    volumes:
      - cache:/cache
    healthcheck:
      # Its ports open once it can speak. The first time, it fetches its models and synthesises every sentence.
      test: ["CMD", "node", "-e", "fetch('http://agent:8700/').then(() => process.exit(0))"]
      interval: 30s
      start_period: 20m

volumes:
  data:
  # Speech models and sentences. It is shared only so that they are fetched once.
  cache:
