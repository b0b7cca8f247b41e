version: '1.0'
meta:
  name: The prompt of Node.js recalls its last line
env: { NODE_REPL_HISTORY: '' }
steps:
  - action: terminal
    command: node
  - action: wait
    condition: { type: screen_matches, expected: '(?m)^>' }
  - action: keys
    text: 6 * 7
    keys: Enter
  - action: assert
    assertion: { type: screen_matches, expected: '(?m)^42\n>' }
  - action: keys
    keys: [ArrowUp, Backspace, '9', Enter]
  - action: assert
    assertion: { type: screen_matches, expected: '(?m)^54\n>' }
  - action: keys
    keys: Ctrl+D
  - action: assert
    assertion: { type: exit_code, expected: 0 }
