"""The tables, and every statement that reads or writes them. Calls no action."""
