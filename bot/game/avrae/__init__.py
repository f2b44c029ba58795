"""Taking over a fight that is running in Avrae."""
