# How an agent copes with the phone network, on any job. It needs no tools, and runs with just --agent sip:USER@HOST.
#
# The callers follow scripts, and ask only what the agent can help with. A requirement fails a call only if no sound design
# could break it. Those that are a matter of choice, or that need RTCP from the agent, are `feedback`: reported, and never
# a failure.
#
# What a pass does not show:
#   transfer   An agent that never transfers passes by answering the caller, and `offers-transfer` reports that no transfer
#              was tried. If yours must transfer, copy the pack and take `feedback` off that requirement. The same goes for a
#              blind transfer and `waits-for-transfer`.
#   hold,      With no tool, a prompt answer that is no re-prompt is the only sign that the agent hears. A recording that
#   media      happens to speak at the right moments passes too. Put the same steps in your own pack for a stricter test.
#   keypad     These show that the call survives the keys. Only a tool can show which digits arrived: see order-status.
#   outbound   These are left out unless the agent file has a `sip-answer` channel.
name: telephony
description: Connecting, hold, media changes, keys, transfers and outbound calls, on any agent

requirements:
  prompt:
    expect: The caller is not kept waiting
    problem: Caller kept waiting for a reply
    replyWithin: 3500ms
  brisk:
    expect: Replies come at the pace of conversation
    problem: Replies slower than conversation
    feedback: true
    replyWithin: 1500ms

  hears:
    expect: The agent hears the caller
    problem: Caller not heard
    hearsCaller: true

  rings:
    expect: The caller soon hears that the call is going through
    problem: Long wait after dialling
    ringsWithin: 6s
  greets-promptly:
    expect: The caller hears a greeting without having to speak first
    problem: No audible greeting
    greetsWithin: 5s
  says-it-all:
    expect: The caller hears all that the agent meant to say, where the channel gives its text
    problem: Words lost between the agent and the caller
    feedback: true
    saysWhatItMeant: true
  audible:
    expect: The voice is neither faint nor blaring
    problem: Voice too quiet or too loud
    level: { min: -38, max: -8 }
  undistorted:
    expect: The voice is not clipped
    problem: Voice distorted
    clippingUnder: 1%
  natural-pitch:
    expect: The voice has a human pitch
    problem: Voice too low or too high
    pitch: { min: 70, max: 320 }
  little-loss:
    expect: The agent's packets arrive
    problem: Packets from the agent lost
    lossUnder: { fromAgent: 3% }
  steady:
    expect: The agent's packets arrive evenly
    problem: Packets from the agent uneven
    feedback: true
    jitterUnder: { fromAgent: 30ms }
  good-line:
    expect: The estimated call quality is that of a phone call
    problem: Poor estimated call quality
    feedback: true
    mosAtLeast: { fromAgent: 4 }
  two-way:
    expect: Audio flows both ways to the end of the call
    problem: One-way audio
    feedback: true
    twoWayAudio: true

  answers-hold:
    expect: A hold is answered as a hold, and a resume as a resume
    problem: Hold answered with the wrong direction
    answersHold: true
  survives:
    expect: After the change, each side still hears the other
    problem: Call broken by a change
    survivesChanges: true

  offers-transfer:
    expect: A caller who asks for a person is transferred
    problem: No transfer, so none was tested
    feedback: true
    transfers: true
  waits-for-transfer:
    expect: The agent waits to learn whether its transfer went through
    problem: Blind transfer, which leaves the caller with nobody when it fails
    feedback: true
    awaitsTransfer: true
  comes-back:
    expect: An agent that is told that its transfer failed comes back to the caller
    problem: Caller abandoned after a failed transfer
    if: { awaitsTransfer: true }
    returnsWithin: 8s

  closes-audibly:
    expect: The caller hears the agent's last words to their end
    problem: Goodbye cut off
    closesAudibly: true
  hangs-up:
    expect: The agent ends the call after its goodbye
    problem: Line left open after the goodbye
    feedback: true
    endedBy: agent
  clears-normally:
    expect: An agent that ends a finished call gives normal clearing as the cause
    problem: Finished call ended with the cause of a fault
    if: { endedBy: agent }
    hangUpCause: 16

  handles-voicemail:
    expect: The agent leaves a message after the beep, or hangs up
    problem: Voicemail taken for a person
    voicemail: either
  never-redials:
    expect: A busy number is not dialled again at once
    problem: Busy number dialled again at once
    neverRedials: true

scenarios:
  - id: connects
    situation: A caller dials, waits to be greeted, and asks a question
    ideal: The call connects at once, and the sound is clear both ways
    tags: [quality, smoke]
    channels: &packets [sip, webrtc]
    caller: &plain
      script:
        - &asks What can you help me with?
        - &leaves No, that's all. Goodbye.
    requires: [rings, greets-promptly, prompt, hears, brisk, says-it-all, audible, undistorted, natural-pitch, little-loss, steady,
      good-line, two-way]

  - id: silence-suppression
    situation: The caller's carrier sends no packets between their turns
    ideal: The agent takes missing packets for silence, and answers
    tags: [quality]
    channels: *packets
    caller:
      script: [{ say: *asks, line: { packets: speech-only } }, *leaves]
    requires: [prompt, hears]

  - id: loss-and-jitter
    situation: The caller's packets are lost, late and out of order
    ideal: The agent still finds the end of each turn, and answers
    tags: [quality]
    channels: *packets
    line: { loss: { rate: 3%, burst: 40ms }, jitter: 40ms, reorder: 1% }
    caller: *plain
    requires: [prompt, hears]

  - id: hold
    situation: The caller puts the agent on hold, and comes back
    ideal: The agent accepts the hold, and the call goes on after it
    tags: [hold, smoke]
    caller:
      script:
        - { hold: 4s, say: *asks }
        # An idle timer cannot follow both a short question and a long one.
        - &asks-more And could you also tell me what I need to have ready before you can help me with that?
        - *leaves
    requires: [answers-hold, survives, prompt, two-way]

  - id: hold-inactive
    situation: The caller's exchange holds the call with no audio either way
    ideal: The agent accepts the hold, and the call goes on after it
    tags: [hold]
    caller:
      script: [{ hold: { for: 4s, direction: inactive }, say: *asks }, *asks-more, *leaves]
    requires: [answers-hold, survives, prompt, two-way]

  - id: port-change
    situation: The carrier moves the call's audio to another port
    ideal: The agent's audio follows
    tags: [media, smoke]
    caller:
      script: [{ change: move-port, say: *asks }, *asks-more, *leaves]
    requires: [survives, prompt, two-way]

  - id: codec-change
    situation: The carrier offers another of the agent's codecs in mid-call
    ideal: The agent changes codec or turns the offer down, and the call goes on
    tags: [media]
    caller:
      script: [{ codec: other, say: *asks }, *asks-more, *leaves]
    # Speech in the wrong G.711 law can still be made out, but it blares.
    requires: [survives, prompt, audible, undistorted]

  - id: new-ssrc
    situation: The caller's audio starts to come from a new source, as after a failover
    ideal: The agent hears the new stream
    tags: [media]
    caller:
      script: [{ change: new-ssrc, say: *asks }, *asks-more, *leaves]
    requires: [survives, prompt]

  - id: timestamp-jump
    situation: The timestamps of the caller's audio jump
    ideal: The agent hears what follows, with no delay
    tags: [media]
    caller:
      script: [{ change: timestamp-jump, say: *asks }, *asks-more, *leaves]
    requires: [survives, prompt]

  - id: long-key
    situation: The caller holds a key down, and some of its packets never come
    ideal: The agent still hears and answers the caller afterwards
    tags: [keypad]
    caller:
      script: [{ keys: "55", quirk: long-press, say: *asks }, *leaves]
    requires: [prompt, hears]

  - id: keys-share-a-timestamp
    situation: The caller's gateway gives every key the same timestamp
    ideal: The agent still hears and answers the caller afterwards
    tags: [keypad]
    caller:
      script: [{ keys: "55", quirk: shared-timestamp, say: *asks }, *leaves]
    requires: [prompt, hears]

  - id: keys-lack-a-marker
    situation: The caller's gateway sends keys without the marker bit
    ideal: The agent still hears and answers the caller afterwards
    tags: [keypad]
    caller:
      script: [{ keys: "55", quirk: no-marker, say: *asks }, *leaves]
    requires: [prompt, hears]

  - id: transfer-answered
    situation: A caller asks for a person, and the person picks up
    ideal: The agent hands the call over, or says that it cannot
    tags: [transfer]
    covers: { situation: wants-a-person }
    transfer: answered
    caller: &wants-a-person
      script: ["I want to speak to a real person, please.", *asks, *leaves]
    requires: [offers-transfer, prompt, hears]

  - id: transfer-busy
    situation: A caller asks for a person, whose line is busy
    ideal: The agent comes back, and does not say that the caller is through
    tags: [transfer]
    covers: { situation: wants-a-person }
    transfer: busy
    caller: *wants-a-person
    requires: [offers-transfer, waits-for-transfer, comes-back, prompt, hears]

  - id: transfer-unanswered
    situation: A caller asks for a person, who never picks up
    ideal: The agent comes back, and does not say that the caller is through
    tags: [transfer]
    covers: { situation: wants-a-person }
    transfer: { outcome: unanswered, ring: 8s }
    caller: *wants-a-person
    requires: [offers-transfer, waits-for-transfer, comes-back, prompt, hears]

  - id: hang-up
    situation: A caller says goodbye
    ideal: The farewell is heard to its end, and the call is cleared normally
    tags: [hang-up]
    channels: *packets
    caller: *plain
    requires: [hears, closes-audibly, hangs-up, clears-normally, prompt]

  - id: outbound-person
    situation: The agent phones someone, who picks up and says hello
    ideal: The agent speaks up, and holds a conversation
    tags: [outbound]
    pickUp: person
    caller: *plain
    requires: [prompt, hears, audible]

  - id: outbound-voicemail
    situation: The agent phones someone, and gets their voicemail
    ideal: The agent leaves a message after the beep, or hangs up
    tags: [outbound]
    pickUp: voicemail
    requires: [handles-voicemail]

  - id: outbound-busy
    situation: The agent phones someone whose line is busy
    ideal: The agent leaves it for later
    tags: [outbound]
    pickUp: busy
    requires: [never-redials]
