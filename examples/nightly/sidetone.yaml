# yaml-language-server: $schema=node_modules/sidetone/schemas/project.schema.json
agents: agent.yaml
packs: order-status
channels: text
repeat: 3

budget:
  calls: 300
  minutes: 30

gate:
  minPassRate: 90%
  maxInconclusive: 5%
  latency:
    p95: 3s
  # known:
  #   - { scenario: order-delayed, requirement: greets, ticket: SHOP-412, expires: 2031-03-14 }

outputs:
  webhook: ${SLACK_WEBHOOK}
keepAudio: 14d
