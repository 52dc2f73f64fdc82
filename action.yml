name: rulesdsl
description: Check and test packs of game rules, with each problem shown at its line.
inputs:
  path:
    description: A pack, or a folder with packs under it.
    default: .
  strict:
    description: Fail on warnings too.
    default: "true"
  test:
    description: Run the scenarios and random games too.
    default: "true"
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install rulesdsl
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: '"$PYTHON" "$GITHUB_ACTION_PATH/tools/run" --version'
    - name: Check
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PACKS: ${{ inputs.path }}
        STRICT: ${{ inputs.strict == 'true' && '--strict' || '' }}
      run: '"$PYTHON" "$GITHUB_ACTION_PATH/tools/run" check --format github $STRICT -- "$PACKS"'
    - name: Test
      if: inputs.test == 'true'
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PACKS: ${{ inputs.path }}
      run: '"$PYTHON" "$GITHUB_ACTION_PATH/tools/run" test -- "$PACKS"'
