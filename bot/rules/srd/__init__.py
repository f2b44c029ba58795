"""The rules as data: editions, conditions, traits, spells and monsters."""
