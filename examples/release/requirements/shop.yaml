version: 1
requirements:
  - id: sign-in
    title: A shopper can sign in
    reference: SHOP-1
    revision: 1
    priority: high
    draftedBy: agent
    claims:
      - id: greeted
        description: The page says that they are signed in.
  - id: catalogue
    title: A shopper sees what is sold
    reference: SHOP-2
    revision: 1
    priority: high
    draftedBy: agent
    claims:
      - id: priced
        description: Each of the goods is listed with its price.
  - id: search
    title: A shopper can search
    reference: SHOP-3
    revision: 1
    priority: low
    draftedBy: agent
    claims:
      - id: narrowed
        description: Only the goods that match stay in the list.
  - id: basket
    title: A shopper can fill a basket
    reference: SHOP-4
    revision: 1
    priority: high
    draftedBy: agent
    claims:
      - id: listed
        description: What was added is in the basket.
  - id: total
    title: The total is right
    reference: SHOP-5
    revision: 1
    priority: critical
    draftedBy: agent
    claims:
      - id: summed
        description: The total is the sum of the basket's prices.
  - id: removal
    title: A shopper can change their mind
    reference: SHOP-6
    revision: 1
    priority: medium
    draftedBy: agent
    claims:
      - id: removed
        description: What was removed is no longer charged for.
  - id: empty-order
    title: An empty basket is no order
    reference: SHOP-7
    revision: 1
    priority: medium
    draftedBy: agent
    claims:
      - id: refused
        description: The page says why it is refused.
  - id: order
    title: A shopper can place an order
    reference: SHOP-8
    revision: 1
    priority: critical
    draftedBy: agent
    claims:
      - id: confirmed
        description: The page shows the order's number.
      - id: stored
        description: The server has the order, with its items.
        oracle: true
        projects: [desktop, phone]
  - id: privacy
    title: Orders are private
    reference: SHOP-9
    revision: 1
    priority: critical
    draftedBy: agent
    claims:
      - id: denied
        description: Whoever is not signed in cannot read orders.
  - id: readability
    title: The shop can be read on a phone
    reference: SHOP-10
    revision: 1
    priority: low
    draftedBy: agent
    claims:
      - id: legible
        description: No text is cut off or too small to read.
        manual: true
