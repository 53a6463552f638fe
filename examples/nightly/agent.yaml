# The reference agent: sidetone demo agent --text-only
name: northwind
channels:
  text: { url: "http://127.0.0.1:8700/v1/chat/completions" }
world:
  listen: 8701
