"""The guarded shell: PowerShell that a model wrote runs unasked only if it is read-only."""
