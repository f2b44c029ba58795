"""Orders given ahead: queued moves and casts, and readied moves."""
