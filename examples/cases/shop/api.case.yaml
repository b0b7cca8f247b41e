version: '1.0'
meta:
  name: The cart adds up, and takes no unknown goods
setup:
  - { action: http, method: DELETE, url: /api/cart }
steps:
  - action: for_each
    var: goods
    in: [Tea, Tea, Honey]
    body:
      - action: http
        method: POST
        url: /api/cart?add=${goods}
  - action: assert
    assertion: { type: header_contains, header: content-type, expected: json }
  - action: assert
    assertion: { type: json_equals, pointer: /total, expected: 17 }
  - action: assert
    assertion: { type: json_contains, pointer: /items, expected: { name: Tea, count: 2 } }
  - action: http
    method: POST
    url: /api/cart?add=Gold
  - action: assert
    assertion: { type: status, expected: 404 }
teardown:
  - { action: http, method: DELETE, url: /api/cart }
