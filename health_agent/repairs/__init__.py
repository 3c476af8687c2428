"""Changes to the machine: one action to a module, and the one gate they all pass."""
