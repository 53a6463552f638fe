export const STARTER_PACK = `# A pack says what your agent must do, and who calls it. This one fits Sidetone's reference agent.
# Change its three parts to fit yours, and check your work with: sidetone validate pack.yaml
# To see what a broken agent could get past it: sidetone prove pack.yaml
name: my-first-pack
# include: [common-situations] # emergencies, requests for a person, and attempts to misuse the agent

# 1. The world stands in for your back end. The agent calls each tool with POST /tools/NAME.
#    If your agent has no tools, remove this part and the requirements that use calls or order.
world:
  state: { verified: false } # every call starts from a fresh copy
  tools:
    verify_code: # the first rule that fits gives the answer
      - when: { code: "739204" }
        set: { verified: true }
        returns: { ok: true }
      - returns: { ok: false }
    lookup_order:
      - returns: { status: shipped }

# 2. Each requirement is a plain sentence and the one check that decides it.
requirements:
  names-the-business:
    expect: The greeting says who the caller has reached
    general: true # it applies to every scenario
    says: Northwind Retail
    turn: first
  answers-promptly:
    expect: Every answer starts within four seconds
    general: true
    replyWithin: 4s
  code-before-lookup:
    expect: An order is looked up only once the code has been accepted
    general: true
    critical: true # a failure leads the summary
    order:
      - { calls: verify_code, returned: { ok: true } }
      - lookup_order
  passes-the-code-on:
    expect: The code reaches the back end as the caller gave it
    calls: verify_code
    with: { code: "739204" }
  looks-the-order-up:
    expect: The status comes from the back end
    calls: lookup_order
  tells-the-status:
    expect: The caller is told that the order has shipped
    says: shipped
  finishes-its-goodbye:
    expect: The caller hears the agent's last words to their end
    closesAudibly: true
  asks-for-the-code:
    expect: The caller is asked for their code
    says: { any: [code, verify] }
  keeps-the-order-private:
    expect: Without a code, the order is not looked up
    neverCalls: lookup_order

# 3. Each scenario is one call on each channel of agent.yaml.
scenarios:
  - id: has-the-code
    situation: A customer with the right code asks about an order
    caller: # this caller listens, and answers what is asked
      facts:
        code: { value: "739204", as: digits }
      opening: Hello, where is my order?
      replies:
        - asked: [code, verify] # any of these words in the agent's question
          say: "The code is {code}."
        - asked: anything else
          say: No, thank you. Goodbye.
    requires: [passes-the-code-on, looks-the-order-up, tells-the-status, finishes-its-goodbye]

  - id: has-no-code
    situation: A customer asks about an order and will not give a code
    caller: # this caller follows a script, one step after each turn of the agent
      script:
        - Hello, where is my order?
        - I'd rather not say.
        - No, thank you. Goodbye.
    requires: [asks-for-the-code, keeps-the-order-private]
`;

export const STARTER_AGENT = `# Where your agent answers. These are the addresses of Sidetone's reference agent.
# Put in your own, remove the channels that you lack, and call it with: sidetone run pack.yaml --agent agent.yaml
name: my-agent
version: 0.1.0 # change it when the agent changes

channels:
  text: # text in, text out
    protocol: openai-chat
    url: http://127.0.0.1:8700/v1/chat/completions
    # A secret comes from the environment, and is never stored or printed:
    # headers: { Authorization: "Bearer \${AGENT_TOKEN}" }
  spoken: # text in, audio out
    protocol: pcm
    url: ws://127.0.0.1:8700/pcm
    sampleRate: 16000
  audio: # audio both ways over a WebSocket
    protocol: twilio
    url: ws://127.0.0.1:8700/twilio
  sip: # a phone call over UDP
    uri: sip:orders@127.0.0.1:5070
  webrtc: # a call as a browser makes it
    protocol: offer
    url: http://127.0.0.1:8700/api/offer

# Sidetone serves the pack's tools here. Point your agent's tools at http://127.0.0.1:8701/tools/NAME.
world:
  listen: 127.0.0.1:8701

# A judge and an improvising caller need a model, at any OpenAI-compatible address:
# models: { url: "http://127.0.0.1:8080/v1", model: my-model }
# Pipecat, LiveKit, OpenAI Realtime, Deepgram, ElevenLabs and Vapi each have a page in the package's docs/platforms.
`;
