"""The values that the rules work on: creatures, sizes, zones and modifiers."""
