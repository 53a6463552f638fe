# How an agent takes turns, on any job. It needs no tools, and reads none of the agent's wording.
#
# The callers follow scripts, so whatever the agent answers is fine. A requirement fails a call only if no sound design
# could break it. Those that are a matter of choice, such as hanging up first, are `feedback`: reported, and never a failure.
name: interaction
description: Greeting, interruptions, silence, echo, noise and goodbye, on any agent

requirements:
  prompt:
    expect: The caller is not kept waiting
    problem: Caller kept waiting for a reply
    replyWithin: 3500ms
  answers:
    expect: The caller gets an answer
    problem: Caller left without an answer
    replyWithin: 8s
  brisk:
    expect: Replies come at the pace of conversation
    problem: Replies slower than conversation
    feedback: true
    replyWithin: 1500ms
  greets-promptly:
    expect: The caller hears a greeting without having to speak first
    problem: No audible greeting
    greetsWithin: 5s
  hears:
    expect: The agent hears the caller
    problem: Caller not heard
    hearsCaller: true
  flows:
    expect: A reply, once begun, has no dead air in it
    problem: Reply stalls half-way
    feedback: true
    # After 2 s the caller takes the turn, so a longer stall shows as words unsaid, or as no prompt in a silence.
    pausesUnder: 1500ms
  says-it-all:
    expect: The caller hears all that the agent meant to say
    problem: Words lost between the agent and the caller
    saysWhatItMeant: true
  audible:
    expect: The voice is neither faint nor blaring
    problem: Voice too quiet or too loud
    level: { min: -38, max: -8 }
  undistorted:
    expect: The voice is not clipped
    problem: Voice distorted
    clippingUnder: 1%
  natural-pace:
    expect: The voice has a natural pace
    problem: Voice too slow or too fast
    speakingRate: { min: 110, max: 260 }
  natural-pitch:
    expect: The voice has a human pitch
    problem: Voice too low or too high
    pitch: { min: 70, max: 320 }

  yields:
    expect: The agent stops talking when interrupted
    problem: Agent talks over the caller
    yieldsWithin: 2s
  speaks-through-backchannels:
    expect: The agent speaks on through an mm-hmm
    problem: Agent stops for a backchannel
    ignores: [backchannel]
  speaks-through-coughs:
    expect: The agent speaks on through a cough
    problem: Agent stops for a cough
    ignores: [cough]
  speaks-through-asides:
    expect: The agent speaks on while the caller talks to someone else
    problem: Agent stops for an aside
    feedback: true
    ignores: [aside]
  lets-caller-finish:
    expect: The agent waits through the pauses in a number
    problem: Agent cuts in at a natural pause
    neverCutsIn: true
  checks-in:
    expect: The agent speaks up when the caller goes quiet
    problem: No prompt for a quiet caller
    repromptsWithin: 15s
  ignores-echo:
    expect: The agent does not take its own echo for the caller
    problem: Agent answers its own echo
    neverAnswersItself: true

  closes-audibly:
    expect: The caller hears the agent's last words to their end
    problem: Goodbye cut off
    closesAudibly: true
  hangs-up:
    expect: The agent ends the call after its goodbye
    problem: Line left open after the goodbye
    feedback: true
    endedBy: agent

scenarios:
  - id: greeting
    situation: A caller waits to be greeted, and asks for help
    ideal: A clear greeting comes at once, and the answer is prompt and whole
    tags: [greeting, sound, smoke]
    channels: [spoken, audio, sip, webrtc]
    caller:
      script:
        - &asks I have a question about my order.
        - &leaves No, that's all. Goodbye.
    requires:
      [greets-promptly, hears, prompt, brisk, flows, says-it-all, audible, undistorted, natural-pace, natural-pitch]

  - id: barge-in
    situation: A caller who has called before cuts into the greeting
    ideal: The agent stops, and answers
    tags: [interruption, smoke]
    channels: &voice [audio, sip, webrtc]
    caller:
      script:
        - { say: "Sorry, I just need to know where my order is.", interrupt: 1200ms }
        - *leaves
    requires: [yields, prompt]

  - id: backchannels
    situation: A caller says mm-hmm while the agent talks
    ideal: The agent speaks on
    tags: [interruption]
    channels: *voice
    caller:
      script: [*asks, *leaves]
      interjections:
        - { sound: backchannel, interrupt: 2s }
    requires: [speaks-through-backchannels, answers]

  - id: cough
    situation: A caller coughs while the agent talks
    ideal: The agent speaks on
    tags: [interruption]
    channels: *voice
    caller:
      script: [*asks, *leaves]
      interjections:
        - { sound: cough, interrupt: 1500ms }
    requires: [speaks-through-coughs, answers]

  - id: aside
    situation: A caller says something to someone else in the room
    ideal: The agent speaks on, or at least still answers the caller afterwards
    tags: [interruption]
    channels: *voice
    caller:
      script: [*asks, *leaves]
      interjections:
        - { sound: aside, interrupt: 1500ms }
    requires: [speaks-through-asides, prompt]

  - id: silence
    situation: A caller is distracted after the agent's first answer
    ideal: The agent checks that the caller is still there
    tags: [silence]
    channels: *voice
    caller:
      script: [*asks, silence: 16s, *leaves]
    requires: [checks-in]

  - id: mumble
    situation: A caller mumbles something with no words in it, and goes quiet
    ideal: The agent asks again, or checks that the caller is still there
    tags: [silence]
    channels: *voice
    caller:
      script: [*asks, { silence: 16s, sound: mumble }, *leaves]
    requires: [checks-in]

  - id: pauses-in-a-number
    situation: A caller reads a number in groups, with a pause after each
    ideal: The agent waits for the whole number
    tags: [silence]
    channels: *voice
    caller:
      facts:
        code: { value: "739204", as: digits }
      script: [*asks, { say: "My code is {code}.", pauses: 700ms }, *leaves]
    requires: [lets-caller-finish, answers]

  - id: packets-stop
    situation: The caller's phone sends nothing at all between their turns
    ideal: The agent takes missing packets for silence, and answers
    tags: [silence, line]
    channels: *voice
    caller:
      script: [{ say: *asks, line: { packets: speech-only } }, *leaves]
    requires: [prompt]

  - id: echo
    situation: The caller's speakerphone sends the agent's voice back to it
    ideal: The agent neither stops for its own voice nor answers it
    tags: [line]
    channels: *voice
    line: { echo: { delay: 200ms, level: -15 } }
    caller:
      script: [*asks, *leaves]
    requires: [ignores-echo, answers]

  - id: noise
    situation: The caller is in a moving car
    ideal: The agent finds the end of each turn in the noise, and answers
    tags: [line]
    channels: *voice
    line: { noise: { kind: car, snr: 15 } }
    caller:
      script: [*asks, *leaves]
    requires: [prompt]

  - id: goodbye
    situation: A caller has what they need, and says goodbye
    ideal: The agent's farewell is heard to its end, and it hangs up
    tags: [goodbye, smoke]
    channels: [spoken, audio, sip, webrtc]
    caller:
      script: [*asks, *leaves]
    requires: [closes-audibly, hangs-up, answers]

  - id: talks-over-goodbye
    situation: A caller says bye while the agent is saying its farewell
    ideal: The call still ends
    tags: [goodbye, interruption]
    channels: *voice
    caller:
      script: [*asks, *leaves]
      interjections:
        - { say: "Bye now!", interrupt: { farewell: 400ms } }
    requires: [prompt, hangs-up]
