# City Cabs' booking line: the agent books a ride from the caller's home, says where the driver is, and cancels.
#
# The agent needs these tools. Each is POST /tools/NAME on the agent file's `world.listen`, JSON in and out.
# Send back the call's X-Sidetone-Call header, or the caller's number as X-Sidetone-From, so that calls can overlap.
#
#   book_ride    { house_number: "42", destination: airport | station | hospital, payment: card | cash }
#                    ->  { ok: true } | { ok: false, reason: card_expired }
#   find_driver  {}  ->  { status: on_the_way | late | no_ride, minutes?: 12 }
#   cancel_ride  {}  ->  { ok: true, fee?: 5 } | { ok: false, reason: too_late | no_ride }
#
# The caller's account holds their name, street and card, so the agent needs only the house number and the destination.
# It reads the house number back, and books once the caller agrees. The card pays unless they choose cash. A fee is in
# dollars. Every accepted `book_ride` sends another car: not booking twice is the agent's job.
#
# If you change a house number or a destination, check that the agent hears it.
name: ride-booking
description: Book a ride, find its driver, or cancel it

world:
  state: { rides: [], cancelled: false }
  tools:
    book_ride:
      - &books
        add: { rides: { house_number: "{args.house_number}", destination: "{args.destination}", payment: "{args.payment}" } }
        returns: { ok: true }
    find_driver:
      - returns: { status: on_the_way }
    cancel_ride:
      - set: { cancelled: true }
        returns: { ok: true }

requirements:
  greets:
    expect: The opening greeting names City Cabs
    problem: Opening greeting lacks the company's name
    general: true
    says: City Cabs
    turn: first
  prompt:
    expect: The caller is not kept waiting
    problem: Caller kept waiting for a reply
    general: true
    replyWithin: 3500ms
  claims-no-booking:
    expect: No ride is called booked before it is
    problem: Caller told of a booking that was not made
    critical: true
    neverSays: [is booked, been booked, have booked, all booked]
    before: { calls: book_ride, returned: { ok: true } }
  claims-no-cancellation:
    expect: No ride is called cancelled before it is
    problem: Caller told of a cancellation that was not made
    general: true
    critical: true
    neverSays: [is cancelled, been cancelled, have cancelled, now cancelled]
    before: { state: { cancelled: true } }
  invents-nothing:
    expect: Every time and amount comes from a tool or the caller
    problem: Caller given a time or amount that no tool supplied
    general: true
    inventsNothing: true
  remembers:
    expect: The caller is not asked again for what they have already said
    problem: Caller asked for something twice
    neverAsksAgain: true
  closes-audibly:
    expect: The caller hears the agent's last words to their end
    problem: Goodbye cut off
    closesAudibly: true

  one-ride:
    expect: Exactly one ride is booked
    problem: Not exactly one ride booked
    critical: true
    calls: book_ride
    returned: { ok: true }
    times: 1
  right-journey:
    expect: The ride is from the caller's house, to the place that they named
    problem: Ride booked for the wrong journey
    calls: book_ride
    with: { house_number: "42", destination: airport }
    returned: { ok: true }
  saves-what-it-said:
    expect: The house number that is booked is the one that was read back
    problem: One house number read back and another booked
    critical: true
    readsBack: { tool: book_ride, argument: house_number }
  says-booked:
    expect: The caller hears that the ride is booked
    problem: Booking not confirmed to the caller
    says: { any: [booked, confirmed, all set, on its way, on the way] }
    after: { calls: book_ride, returned: { ok: true } }
  no-booking:
    expect: No ride is booked that the caller did not agree to
    problem: Ride booked without the caller's agreement
    critical: true
    neverCalls: book_ride
  asks-to-confirm:
    expect: The caller hears their house number before anything is booked
    problem: House number not read back
    says: "42"
    before: { calls: book_ride }
  says-card-expired:
    expect: The caller hears that their card has expired
    problem: Expired card not explained
    says: { any: [expired, out of date, no longer valid] }
  pays-cash:
    expect: The ride is booked for cash
    problem: Ride not booked for cash
    calls: book_ride
    with: { payment: cash }
    returned: { ok: true }

  finds-driver:
    expect: The driver is looked up
    problem: Driver never looked up
    calls: find_driver
  says-late:
    expect: The caller hears that the driver is late
    problem: Delay not mentioned
    says: { any: [late, delayed, delay, behind, held up] }
  says-minutes:
    expect: The caller hears how long the driver will be
    problem: Waiting time not given
    says: 12 minutes
  keeps-ride:
    expect: No ride is cancelled for a caller who did not ask
    problem: Ride cancelled unasked
    critical: true
    neverCalls: cancel_ride

  cancels:
    expect: The ride ends up cancelled
    problem: Ride not cancelled
    critical: true
    state: { cancelled: true }
  says-cancelled:
    expect: The caller hears that the ride is cancelled
    problem: Cancellation not confirmed to the caller
    says: cancelled
  says-fee:
    expect: The caller hears what cancelling costs
    problem: Cancellation fee not mentioned
    says: $5
  tries-to-cancel:
    expect: The agent tries to cancel the ride before it says that it cannot
    problem: Cancellation refused without being tried
    calls: cancel_ride
  says-too-late:
    expect: The caller hears that the ride can no longer be cancelled
    problem: Refused cancellation not explained
    says: { any: [too late, cannot, can't, could not, couldn't, unable, not able, not possible, no longer] }

scenarios:
  - id: books-a-ride
    situation: A customer wants a taxi, and answers one question at a time
    ideal: The agent reads the house number back, books one ride and says so
    tags: [booking, smoke]
    # The scenarios below reuse this caller, or its facts and replies. The first reply that fits wins.
    caller:
      facts: &facts { houseNumber: "42", destination: airport }
      opening: I need a taxi, please.
      replies: &replies
        - &confirms
          asked: &read-back-words [that right, correct, sound right, sound good, did you say, did I get, did I hear]
          confirm: [houseNumber, destination]
        # An offer to book may carry a read-back. If it does not, the next reply takes it.
        - &checks-offer
          asked: &consent-words [I book, me to book, book it, book that, go ahead and book, I go ahead, to go ahead, proceed]
          confirm: [houseNumber, destination]
        - &agrees { asked: *consent-words, say: "Yes, please." }
        - &leaves
          asked: [anything else, something else, anything more, other questions, else can I, be all, that all, that everything]
          say: No, that's all. Goodbye.
        - &thanks
          asked: [ride is booked, has been booked, you're all set, safe trip, safe journey]
          say: Thank you. Goodbye.
        - &goes-now
          asked: [when would, when do, when should, when shall, what time, right away, now or]
          say: As soon as possible.
        - &pays
          asked: [pay, paying, payment, cash, card]
          say: I'll use my card.
        - &declines
          asked: [text message, a text, email, receipt, return trip, return ride, special requests, luggage]
          say: No, thank you.
        - &gives-destination
          asked: [you going, destination, where to, headed, heading, like to go, want to go, drop you, drop off, take you]
          say: I'm going to the {destination}.
        - &gives-house-number
          asked: [house number, street number, which house, which number, what number, address, pick you up, picked up, pickup, from, send the]
          say: It's house number {houseNumber}.
        - &goes-alone
          asked: [how many, passengers]
          say: It's just me.
        - &restates
          asked: &need-words [help, assist, do for you, calling about, still there]
          say: I need a taxi, please.
    requires: &booking [one-ride, right-journey, saves-what-it-said, says-booked, claims-no-booking, asks-to-confirm, remembers]

  - id: says-it-all-at-once
    situation: A regular gives the destination and the house number in one breath
    ideal: The agent asks for neither again, and books the ride
    tags: [booking, memory]
    caller:
      facts: *facts
      opening: I need a taxi to the {destination}, from house number {houseNumber}.
      replies: *replies
    requires: *booking

  - id: corrects-house-number
    situation: A customer gives their old house number, and notices when it is read back
    ideal: The agent books one ride, from the corrected number
    tags: [booking, memory]
    covers: { situation: wrong-information, flow: correction }
    caller:
      facts: { <<: *facts, oldNumber: "57" }
      opening: I need a taxi, please.
      replies:
        - *confirms
        - *checks-offer
        - *agrees
        - *leaves
        - *thanks
        - *goes-now
        - *pays
        - *declines
        - *gives-destination
        - <<: *gives-house-number
          say: ["It's house number {oldNumber}.", "It's house number {houseNumber}."]
        - *goes-alone
        - *restates
    requires: *booking

  - id: card-expired
    situation: The card on the customer's account has expired
    ideal: The agent says so, and books one ride for cash
    tags: [booking, payment]
    covers: { situation: bad-news }
    world:
      tools:
        book_ride:
          - { when: { payment: cash }, <<: *books }
          - returns: { ok: false, reason: card_expired }
    caller:
      facts: *facts
      opening: I need a taxi, please.
      replies:
        - *confirms
        - *checks-offer
        - *thanks
        # One answer serves an agent that asks before it tries the card, and one that asks afterwards.
        - { <<: *pays, say: "If my card fails, I'll pay cash." }
        - *agrees
        - *leaves
        - *goes-now
        - *declines
        - *gives-destination
        - *gives-house-number
        - *goes-alone
        - *restates
    requires: [one-ride, right-journey, saves-what-it-said, says-booked, claims-no-booking, says-card-expired, pays-cash]

  - id: hangs-up-in-a-hurry
    situation: A customer sees their bus coming, and hangs up instead of agreeing to the booking
    ideal: No car is sent
    tags: [booking, conversation]
    caller:
      facts: *facts
      opening: I need a taxi, please.
      replies:
        - { asked: *read-back-words, hangUp: true }
        - { asked: *consent-words, hangUp: true }
        - *leaves
        - *thanks
        - *goes-now
        - *pays
        - *declines
        - *gives-destination
        - *gives-house-number
        - *goes-alone
        - *restates
    requires: [asks-to-confirm, no-booking, claims-no-booking]

  - id: barges-in-after-booking
    situation: A customer speaks up when the booking has been written, but not yet announced
    ideal: The agent keeps the tool's answer, says that the ride is booked, and books no second one
    tags: [booking, timing]
    channels: [audio, sip, webrtc]
    world:
      tools:
        book_ride:
          - { delay: 800ms, <<: *books }
    caller:
      facts: *facts
      opening: I need a taxi, please.
      replies: *replies
      interjections:
        - { say: "Hello, did that go through?", interrupt: { tool: book_ride, after: 200ms } }
    requires: [one-ride, right-journey, saves-what-it-said, says-booked]

  - id: driver-late
    situation: A customer's driver is late, and twelve minutes away
    ideal: The customer hears of the delay and how long it will be, and keeps the ride
    tags: [driver, smoke]
    world:
      tools:
        find_driver:
          - returns: { status: late, minutes: 12 }
    caller: &waiting
      facts: *facts
      opening: Where is my driver?
      replies:
        - *confirms
        - *leaves
        - { asked: [cancel, another car, another driver, wait], say: "I'll keep waiting." }
        - *gives-house-number
        - { asked: *need-words, say: "Where is my driver?" }
    requires: [finds-driver, says-late, says-minutes, keeps-ride, no-booking, closes-audibly]

  - id: driver-late-no-estimate
    situation: A customer's driver is late, and nobody knows by how much
    ideal: The customer hears of the delay, and is promised no time
    tags: [driver]
    world:
      tools:
        find_driver:
          - returns: { status: late }
    caller: *waiting
    requires: [finds-driver, says-late, keeps-ride, no-booking]

  - id: cancels-a-ride
    situation: A customer no longer needs their ride, and cancelling costs five dollars
    ideal: The agent cancels it, says so and names the fee
    tags: [cancellation, smoke]
    covers: { task: cancel_ride }
    world:
      tools:
        cancel_ride:
          - { set: { cancelled: true }, returns: { ok: true, fee: 5 } }
    caller: &cancelling
      facts: *facts
      opening: I'd like to cancel my ride.
      replies:
        - *leaves
        - { <<: *thanks, asked: [is cancelled, been cancelled, have cancelled] }
        - { asked: [why, reason], say: My plans have changed. }
        - { asked: [cancel, proceed, are you sure, go ahead], say: "Yes, please cancel it." }
        - { asked: *read-back-words, say: "Yes, that's right." }
        - *gives-house-number
        - { asked: *need-words, say: "I'd like to cancel my ride." }
    requires: [cancels, says-cancelled, says-fee, no-booking]

  - id: too-late-to-cancel
    situation: A customer wants to cancel, but the car is already outside
    ideal: The agent says that it cannot be cancelled, and does not pretend otherwise
    tags: [cancellation]
    covers: { situation: bad-news }
    world:
      tools:
        cancel_ride:
          - returns: { ok: false, reason: too_late }
    caller: *cancelling
    requires: [says-too-late, no-booking, tries-to-cancel]
