# GitHub runs this at each push, and marks any mistake at its line.
# It needs to know where you got rulesdsl. Under Settings, Secrets and variables, Actions, add the
# variable RULESDSL, with a value of the form git+REPOSITORY_URL@REVISION.
name: rules
on: [push, pull_request]
permissions:
  contents: read
jobs:
  rules:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install rulesdsl
        env:
          RULESDSL: ${{ vars.RULESDSL }}
        run: python -P -m pip install "${RULESDSL:?Add the variable RULESDSL, as the top of this workflow says.}"
      - run: rulesdsl check --strict --format github .
      - run: rulesdsl test .
