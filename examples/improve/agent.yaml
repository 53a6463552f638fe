# Where `node agent.mjs` listens, and where it looks for its tools.
name: northwind-small
version: "1.0"
channels:
  text: { url: "http://127.0.0.1:8710/v1/chat/completions" }
world: { listen: 8711, identifiesCalls: true }
