"""What every command is built on: declaring it, running it, and building its reply."""
