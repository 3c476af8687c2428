"""Read-only checks, one subject to a module, each beside its PowerShell script."""
