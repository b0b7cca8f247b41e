description: Opens a page, and checks its text.
params:
  name: { description: The title of the test., default: Shows the page }
  url: { description: 'An address, or a path from the base URL.', default: / }
  expected: { description: Text that the page must show. }
---
version: '1.0'
meta:
  name: <<name>>
steps:
  - action: navigate
    url: <<url>>
  - action: assert
    assertion: { type: text_contains, expected: <<expected>> }
