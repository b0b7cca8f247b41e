description: Runs a command, and checks its exit code and its output.
params:
  name: { description: The title of the test., default: Prints its version }
  command: { description: The command line., default: node --version }
  exit_code: { type: integer, description: The code that it must exit with., default: '0' }
  expected: { description: Text that it must print., default: v }
---
version: '1.0'
meta:
  name: <<name>>
steps:
  - action: exec
    command: <<command>>
  - action: assert
    assertion: { type: exit_code, expected: <<exit_code>> }
  - action: assert
    assertion: { type: stdout_contains, expected: <<expected>> }
