name: checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm # the Wine rig is made for Debian 12's Wine 8.0
    timeout-minutes: 90
    steps:
      - run: git config --global --add safe.directory '*' # the runner's user owns the checkout
      - uses: actions/checkout@v5
      - run: bash .ci/run

  windows:
    runs-on: windows-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python scripts/test.py

  live-probes:
    runs-on: windows-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        powershell: [powershell, pwsh] # 5.1 and 7
    env:
      HEALTH_AGENT_POWERSHELL: ${{ matrix.powershell }}
      HEALTH_AGENT_NO_MODEL: "1"
      UV_TOOL_BIN_DIR: ${{ github.workspace }}\programs
    defaults:
      run:
        shell: cmd # under pwsh, 5.1 would inherit a module path that it cannot load from
    steps:
      - uses: actions/checkout@v5
      - name: Install as a user would
        run: ${{ matrix.powershell }} -NoProfile -ExecutionPolicy Bypass -File scripts\install.ps1
      - name: Run every probe on this machine
        run: programs\health-agent.exe doctor --probes --source powershell
      - name: Uninstall
        run: ${{ matrix.powershell }} -NoProfile -ExecutionPolicy Bypass -File scripts\install.ps1 -Uninstall
