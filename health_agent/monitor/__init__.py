"""The background monitor: sampling, pressure detection and incidents."""
