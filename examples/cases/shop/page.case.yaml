version: '1.0'
meta:
  name: What the page adds is saved
setup:
  - { action: http, method: DELETE, url: /api/cart }
steps:
  - action: navigate
    url: /
  - action: assert
    assertion: { type: text_equals, selector: '#total', expected: 'Total: €0' }
  - action: click
    selector: "getByRole('button', { name: 'Add rice' })"
  - action: assert
    assertion: { type: element_count, selector: '#items li', expected: 1 }
  - action: http
    url: /api/cart
    capture: { total: /total }
  - action: assert
    assertion: { type: var_equals, variable: total, expected: 6 }
  - action: assert
    assertion: { type: text_equals, selector: '#total', expected: 'Total: €${total}' }
