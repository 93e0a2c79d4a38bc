name: corolint
description: Check stackless coroutines in C, C++ and SafeC, and annotate the pull request
inputs:
  paths:
    description: Files or folders to check, separated by white space. Quote one that holds a space.
    default: .
  since:
    description: >-
      Report only findings that this git revision lacks, or all with `none`. In a pull request the default is the
      first parent of its merge commit, and elsewhere `none`.
    default: ''
  sarif:
    description: Also write the findings to this file, as SARIF.
    default: ''
  args:
    description: More options, quoted like paths. Compiler flags follow `--`.
    default: ''
runs:
  using: composite
  steps:
    - id: key
      shell: bash
      run: |
        key=$("$GITHUB_ACTION_PATH/scripts/hooks/github-cache-key")
        echo "key=$key" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/corolint
        key: ${{ steps.key.outputs.key }}
    # The build holds its libraries, so a later job has nothing to install.
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/package" --unpacked "$RUNNER_TEMP/corolint"'
    # Saved now, since findings fail the job.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/corolint
        key: ${{ steps.key.outputs.key }}
    # Inputs pass through the environment, so that no shell ever reads them as code.
    - shell: bash
      env:
        COROLINT: ${{ runner.temp }}/corolint/bin/corolint
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/scripts/hooks/github-action"'
