name: fleetsim drill
description: >-
  Puts the scaling groups of a pull request through the standard faults, and comments with what got
  worse, the cost difference and a tried fix.

inputs:
  path:
    description: A folder of .tf files, or a plan from `terraform show -json`.
    required: true
  name:
    description: Tells apart the comments of several gates on one path.
    default: ""
  base:
    description: The commit to compare a folder with, if not the pull request's base.
    default: ""
  flags:
    description: More flags for the gate or the drill, one on each line with its value, unquoted.
    default: ""
  token:
    description: Writes the comment, for which it needs write access to pull requests.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Look for an installed fleetsim
      id: look
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/tools/gate-action" look
    - name: Restore the compiler cache
      id: cache
      if: steps.look.outputs.key != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/fleetsim-ccache
        key: ${{ steps.look.outputs.key }}
    - name: Build fleetsim
      if: steps.look.outputs.key != ''
      shell: bash
      env:
        CCACHE_DIR: ${{ runner.temp }}/fleetsim-ccache
      run: |
        "$GITHUB_ACTION_PATH/tools/gate-action" build
    # Before the drill, since a job that a regression fails would save nothing at its end.
    - name: Save the compiler cache
      if: steps.look.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/fleetsim-ccache
        key: ${{ steps.look.outputs.key }}
    - name: Drill
      shell: bash
      env:
        GATE_PATH: ${{ inputs.path }}
        GATE_NAME: ${{ inputs.name }}
        GATE_BASE: ${{ inputs.base }}
        GATE_FLAGS: ${{ inputs.flags }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        "$GITHUB_ACTION_PATH/tools/gate-action" drill
