# Measures a route alone: a trunk, an SBC or a carrier. Run `sidetone answer` behind it, in the agent's place.
#
# The far end plays known speech, and plays back the caller's. Both are compared with their originals, so no figure
# rests on a recogniser.
name: route
description: Delay, loss, level, clipped starts, intelligibility and keys of a route that ends at `sidetone answer`

requirements:
  quick:
    expect: Sound gets there and back quickly enough for conversation
    problem: Long delay on the route
    # ITU-T G.114 advises 150 ms one way.
    routeDelayUnder: 300ms
  level:
    expect: Speech keeps its level each way
    problem: Route changes the level
    routeGain: { min: -6, max: 6 }
  whole-starts:
    expect: The start of speech is not cut off
    problem: Route clips the start of speech
    clippedStartUnder: 60ms
  no-holes:
    expect: No part of a sentence goes missing
    problem: Holes in speech
    dropoutsUnder: 3%
  clear:
    expect: Speech is easy to understand
    problem: Route garbles speech
    intelligibilityOver: 80%
  packets-back:
    expect: Few packets are lost on the way back
    problem: Packets lost on the way back
    lossUnder: { fromAgent: 1% }
  packets-out:
    expect: Few packets are lost on the way out
    problem: Packets lost on the way out
    # It is known from RTCP, which not every route passes on.
    feedback: true
    lossUnder: { toAgent: 1% }
  keys:
    expect: Every key arrives, once
    problem: Keys lost or doubled on the route
    keysReadBack: true

scenarios:
  - id: speech
    situation: The caller says three sentences, and hears each played back
    ideal: All of it arrives whole, promptly and at its own level
    caller:
      script:
        - Order nine was packed by a cheerful crew.
        - Every bridge in town is shut this week.
        - I think the orange jacket will fit you.
    requires: [quick, level, whole-starts, no-holes, clear, packets-back, packets-out]

  - id: keys
    situation: The caller presses every key of a phone, and one of them twice
    ideal: The far end reads back the same keys
    caller:
      script:
        - keys: "123456"
        - keys: "7789*0#"
    requires: [keys]
