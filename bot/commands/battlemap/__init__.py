"""Commands that show or change the map."""
