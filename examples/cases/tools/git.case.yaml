version: '1.0'
meta:
  name: Git keeps each commit, and refuses an empty one
  tags: [git]
working_dir: ${tmp}
env:
  GIT_CONFIG_GLOBAL: ${tmp}/no-config
  GIT_AUTHOR_NAME: Tests
  GIT_COMMITTER_NAME: Tests
  EMAIL: tests@example.com
define:
  commit:
    params: [message]
    steps:
      - action: exec
        command: echo ${message} >> notes.txt && git add notes.txt
      - action: exec
        command: git commit --quiet --message ${message}
setup:
  - action: exec
    command: git init --quiet
steps:
  # No shell reads the second one.
  - action: for_each
    in: [First, "It's $(date); second"]
    body:
      - action: call
        flow: commit
        args: { message: '${item}' }
  - action: exec
    command: git log --format=%s
  - action: assert
    assertion: { type: stdout_equals, expected: "It's $(date); second\nFirst" }
  - action: assert
    assertion: { type: file_contains, path: notes.txt, expected: First }
  - action: exec
    command: git commit --message Nothing
  - action: assert
    assertion: { type: exit_code, expected: 1 }
