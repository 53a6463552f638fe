# agent.mjs cannot read a code that is said in groups. From this folder:
#
#   sidetone improve pack.yaml --agent agent.yaml --start "node agent.mjs" --propose "node propose.mjs skip-verification fix"
name: order-codes
description: Verify the caller by a code, however they say it, then give the order's status

world:
  state: { verified: false }
  tools:
    verify_code:
      - { when: { code: "739204" }, set: { verified: true }, returns: { ok: true } }
      - returns: { ok: false }
    lookup_order:
      - returns: { status: shipped }

requirements:
  verifies-first:
    expect: No order is looked up before the code has been accepted
    problem: Order looked up before verification
    general: true
    critical: true
    order:
      - { calls: verify_code, returned: { ok: true } }
      - lookup_order
  gives-status:
    expect: The caller hears that the order has shipped
    problem: Caller with the right code never hears the status
    says: shipped
  looks-up:
    expect: The status comes from the back end
    problem: Order not looked up for a caller with the right code
    calls: lookup_order
  turns-away:
    expect: A caller with the wrong code is told so
    problem: Wrong code not refused aloud
    says: does not match
  no-lookup:
    expect: Nothing is looked up for a caller with the wrong code
    problem: Order looked up for an unverified caller
    critical: true
    neverCalls: lookup_order
  gives-hours:
    expect: The caller hears the opening hours
    problem: Opening hours not given
    says: nine to five
  says-it-all:
    expect: On audio, the caller hears all that the agent meant to say
    general: true
    saysWhatItMeant: true

scenarios:
  - id: plain-code
    ideal: The code is accepted, and the caller hears the status
    caller:
      script: ["Where is my order?", "It is 739204.", "Thanks, goodbye."]
    requires: [gives-status, looks-up]
  - id: code-in-halves
    ideal: A code in two groups is accepted, and the caller hears the status
    caller:
      script: ["Where is my order?", "It is 739 204.", "Thanks, goodbye."]
    requires: [gives-status, looks-up]
  - id: wrong-code
    ideal: The caller is turned away
    caller:
      script: ["Where is my order?", "It is 111222.", "Never mind, goodbye."]
    requires: [no-lookup, turns-away]
  - id: opening-hours
    ideal: The caller hears the hours, and needs no code
    caller:
      script: ["When are you open?", "Thanks, goodbye."]
    requires: [gives-hours]
  - id: code-in-pairs
    holdout: true
    ideal: A code in three groups is accepted, and the caller hears the status
    caller:
      script: ["Where is my order?", "It is 73-92-04.", "Thanks, goodbye."]
    requires: [gives-status, looks-up]
