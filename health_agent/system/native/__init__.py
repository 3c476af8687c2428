"""Collectors that give a probe's JSON from psutil and plain Python, without PowerShell."""
