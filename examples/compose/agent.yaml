# The reference agent, by its name on the network of docker-compose.yml.
name: northwind
version: reference
channels:
  text: { protocol: openai-chat, url: "http://agent:8700/v1/chat/completions" }
  spoken: { protocol: pcm, url: "ws://agent:8700/pcm", sampleRate: 16000 }
  audio: { protocol: twilio, url: "ws://agent:8700/twilio" }
  sip: { uri: "sip:orders@agent:5070" }
  webrtc: { protocol: offer, url: "http://agent:8700/api/offer" }
# The service serves the tools, whichever worker holds the call. The port is not published.
world: { listen: "0.0.0.0:8701", identifiesCalls: true }
