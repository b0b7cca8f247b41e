description: Sends a request, and checks its status and its body.
params:
  name: { description: The title of the test., default: Answers }
  method: { description: The method., default: GET }
  url: { description: 'An address, or a path from the base URL.' }
  status: { type: integer, description: The status that it must answer with., default: '200' }
  expected: { description: Text that the body must contain. }
---
version: '1.0'
meta:
  name: <<name>>
steps:
  - action: http
    method: <<method>>
    url: <<url>>
  - action: assert
    assertion: { type: status, expected: <<status>> }
  - action: assert
    assertion: { type: body_contains, expected: <<expected>> }
