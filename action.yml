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
    # Inputs pass through the environment, so that no shell ever reads them as code.
    - shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/scripts/hooks/github-action"'
