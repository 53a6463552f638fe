# The project that docker-compose.yml serves. Set SIDETONE_PROJECT to the folder of your own.
agents: agent.yaml
packs: order-status
label: compose
# The reference agent does its own recognition, and shares the machine.
concurrency: 4
# The project's folder is mounted read-only.
outputs: { folder: /data/report }
