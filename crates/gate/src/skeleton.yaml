# Save this as requirements/checkout.yaml, and put `requirements: requirements` in truegreen.config.yaml.
# yaml-language-server: $schema=../node_modules/truegreen/schemas/requirements.json
version: 1
requirements:
  - id: checkout # Before a test: // @requirement checkout
    title: A shopper can place an order
    reference: SHOP-12 # Where it comes from: a ticket, a contract or an address.
    revision: 1
    priority: high # critical, high, medium or low
    status: assumed # Until `truegreen approve requirement checkout`. Reviewed intent is `authoritative`.
    # draftedBy: agent # Assumed until a person approves it, whatever its status says.
    claims:
      - id: confirmed # Before an assertion: // @claim confirmed
        description: The page shows the order's number.
        # projects: [desktop, phone] # It must hold in each of these Playwright projects,
        # profiles: [staging] # and under each of these profiles.
      - id: stored
        description: The server has the order.
        oracle: true # Only an assertion of the `oracle` fixture proves it.
      - id: printed
        description: The packing slip is legible.
        manual: true # A person attests it: `truegreen approve claim checkout/printed`.
