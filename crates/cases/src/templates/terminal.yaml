description: Starts a terminal program, types a line at its prompt, and checks the screen.
params:
  name: { description: The title of the test., default: Answers at its prompt }
  command: { description: The command line., default: node }
  prompt: { description: Text that shows that it is ready., default: '>' }
  input: { description: The line to type., default: 6 * 7 }
  expected: { description: Text that the screen must then show., default: '42' }
---
version: '1.0'
meta:
  name: <<name>>
steps:
  - action: terminal
    command: <<command>>
  - action: wait
    condition: { type: screen_contains, expected: <<prompt>> }
  - action: keys
    text: <<input>>
    keys: Enter
  - action: assert
    assertion: { type: screen_contains, expected: <<expected>> }
