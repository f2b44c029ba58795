"""The turn order, and what happens as a turn starts and ends."""
