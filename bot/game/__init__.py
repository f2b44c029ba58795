"""The encounter, the actions that change it, and what each viewer knows. No I/O."""
