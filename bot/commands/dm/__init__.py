"""A DM's rulings, corrections and revealing."""
