name: truegreen
description: Runs or heals your tests, says whether the green is real, and reports on the pull request.
branding: { icon: check-circle, color: green }

inputs:
  command:
    description: '`run` or `heal`.'
    default: run
  args:
    description: More arguments, one to a line. No shell reads them.
    default: ''
  working-directory:
    description: Where truegreen is installed and runs.
    default: .
  comment:
    description: 'Keep one comment on the pull request up to date. It needs `pull-requests: write`.'
    default: 'true'
  commit:
    description: 'With `heal`, commit and push the verified repairs. It needs `contents: write`, and is never done for a fork.'
    default: 'false'
  cache:
    description: Carry the memory of locators, and durations, from run to run.
    default: 'true'
  name:
    description: Tells apart the comments and caches of several jobs.
    default: tests
  token:
    description: For the comment and the push. The tests are not given it.
    default: ${{ github.token }}

outputs:
  outcome:
    description: That of the command.
    value: ${{ steps.tests.outputs.outcome }}
  receipt:
    description: Its path from the project's root.
    value: ${{ steps.tests.outputs.receipt }}

runs:
  using: composite
  steps:
    - id: store
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: node "$GITHUB_ACTION_PATH/action/main.mjs" store
    - if: ${{ inputs.cache == 'true' }}
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.store.outputs.folder }}
        key: truegreen/${{ inputs.name }}/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: truegreen/${{ inputs.name }}/
    # This step alone decides the job, and it is the only one without the token.
    - id: tests
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: node "$GITHUB_ACTION_PATH/action/main.mjs" test
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_COMMIT: ${{ inputs.commit }}
    - if: ${{ !cancelled() && steps.tests.outputs.findings }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: node "$GITHUB_ACTION_PATH/action/main.mjs" tell
      env:
        INPUT_FINDINGS: ${{ steps.tests.outputs.findings }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_COMMIT: ${{ inputs.commit }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_TOKEN: ${{ inputs.token }}
    - if: ${{ !cancelled() && inputs.cache == 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.store.outputs.folder }}
        key: truegreen/${{ inputs.name }}/${{ github.run_id }}-${{ github.run_attempt }}
