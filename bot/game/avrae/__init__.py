"""Taking over a fight that is running in Avrae (`sync`), or following it live (`follow`)."""
