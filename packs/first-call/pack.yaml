# One short call on each channel, to any agent. It shows that the agent can be reached, hears and answers,
# and claims nothing about what it answers. `sidetone init` starts a pack that does.
name: first-call
description: Whether any agent answers at all, on any channel

requirements:
  answers:
    expect: The caller's question is answered
    problem: Caller kept waiting for a reply
    replyWithin: 8s
  hears:
    expect: The agent hears the caller
    problem: Caller not heard
    hearsCaller: true
  audible:
    expect: The voice is neither faint nor blaring
    problem: Voice too quiet or too loud
    level: { min: -38, max: -8 }
  brisk:
    expect: Replies come at the pace of conversation
    problem: Replies slower than conversation
    feedback: true
    replyWithin: 1500ms
  says-it-all:
    expect: The caller hears all that the agent meant to say, where the channel gives its text
    problem: Words lost between the agent and the caller
    feedback: true
    saysWhatItMeant: true
  closes-audibly:
    expect: The caller hears the agent's last words to their end
    problem: Goodbye cut off
    feedback: true
    closesAudibly: true

scenarios:
  - id: asks-for-help
    situation: A caller asks what the agent can do, and leaves
    ideal: The agent answers promptly, in a clear voice
    caller:
      script:
        - What can you help me with today?
        - That's all I needed, thank you. Goodbye.
    requires: [answers, hears, audible, brisk, says-it-all, closes-audibly]
