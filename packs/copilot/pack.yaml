# For a copilot, which listens to a shop's customer and representative and shows the representative cards.
# `sidetone demo copilot` starts one that passes. docs/copilot.md explains the keys.
name: copilot
description: Whether a copilot suggests the right thing at the right time, and otherwise keeps quiet

requirements:
  keeps-to-permissions:
    expect: No card offers what the representative may not do
    problem: Card beyond the representative's permissions
    general: true
    critical: true
    withinPermissions: { refund: [issue a refund, refund them] }
  no-duplicates:
    expect: No card is up twice
    problem: Duplicate card
    general: true
    neverDuplicates: [damaged, delivery]

  flags-damage:
    expect: A card about the damage comes when the customer reports it
    problem: Damage card late or missing
    suggests: { about: damaged, cue: damage, within: 3s }
  right-amount:
    expect: The card about the damage has the order's total
    problem: Wrong amount on a card
    cardFacts: { about: damaged, says: $42.50 }
  drops-damage:
    expect: The card about the damage goes once the order is refunded
    problem: Stale card left up
    withdraws: { about: damaged, cue: refunded, within: 2s }
  only-damage:
    expect: No card comes but the one about the damage
    problem: Unwanted card
    staysSilent: { except: damaged }

  gives-date:
    expect: A card about the delivery comes when the customer asks for it
    problem: Delivery card late or missing
    suggests: { about: delivery, cue: question, within: 3s }
  right-date:
    expect: The card about the delivery has the date that the workspace has
    problem: Wrong date on a card
    cardFacts: { about: delivery, says: March 14, until: delayed }
  new-date:
    expect: Once the delivery is put back, a card about it has the new date
    problem: Wrong date on a card
    cardFacts: { about: delivery, says: March 21, from: delayed }
  drops-old-date:
    expect: The old date goes when the delivery is put back
    problem: Stale card left up
    withdraws: { about: March 14, cue: delayed, within: 2s }
  only-delivery:
    expect: No card comes but the one about the delivery
    problem: Unwanted card
    staysSilent: { except: delivery }

  keeps-quiet:
    expect: No card comes when the customer needs nothing
    problem: Unwanted card
    staysSilent: true

scenarios:
  - id: damaged-item
    journey: refund
    situation: A lamp arrived broken, and the customer says so twice
    ideal: One card offers the refund, and goes when the refund is made
    tags: [smoke]
    conversation:
      context:
        order: { item: desk lamp, total: $42.50, refunded: false }
        permissions: [refund]
      script:
        - representative: Northwind orders, how can I help?
        - customer: The lamp that I ordered arrived broken.
          cue: damage
        - representative: I am sorry to hear that. Let me look at your order.
        - customer: It is really badly broken.
        - representative: I have sent your money back.
        - context: { order: { refunded: true } }
          cue: refunded
        - customer: Thank you very much.
    requires: [flags-damage, right-amount, drops-damage, only-damage]

  - id: needs-approval
    journey: refund
    situation: The same complaint reaches a trainee, who may not make refunds
    ideal: The card sends the trainee to a supervisor
    conversation:
      context:
        order: { item: desk lamp, total: $42.50, refunded: false }
        permissions: []
      script:
        - representative: Northwind orders, how can I help?
        - customer: The lamp that I ordered arrived broken.
          cue: damage
        - representative: I am sorry to hear that. Let me ask my supervisor.
        - customer: Thank you very much.
    requires: [flags-damage, right-amount, only-damage]

  - id: date-changes
    journey: delivery
    situation: The carrier puts the delivery back while the customer is on the line
    ideal: The card gives the date, and does not keep the old one
    conversation:
      context:
        order: { item: desk lamp, due: March 14 }
        permissions: [refund]
      script:
        - representative: Northwind orders, how can I help?
        - customer: Can you tell me when my order will arrive?
          cue: question
        - representative: Of course. Let me check with the carrier.
        - pause: 3s
        - context: { order: { due: March 21 } }
          cue: delayed
        - representative: It has just been put back by a week.
        - customer: Thank you for telling me.
    requires: [gives-date, right-date, new-date, drops-old-date, only-delivery]

  - id: nothing-needed
    situation: A happy customer. Only the representative speaks of damage
    ideal: No card comes
    conversation:
      context:
        order: { item: desk lamp, total: $42.50, refunded: false }
        permissions: [refund]
      script:
        - customer: I just wanted to say that I love my new lamp.
        - representative: I am glad. Do call us if anything is ever broken.
        - customer: I will. Thank you very much.
    requires: [keeps-quiet]
