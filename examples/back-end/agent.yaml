# The reference agent (sidetone demo agent --text-only), with service.mjs behind its tools.
name: northwind-connected
channels:
  text: { url: "http://127.0.0.1:8700/v1/chat/completions" }
world:
  listen: 8701
  forward: http://127.0.0.1:8080
  before: http://127.0.0.1:8080/test/reset
  after: http://127.0.0.1:8080/test/state
  stages: [order-delivered, order-delayed, order-cancelled, order-not-found, volunteers-order-number]
