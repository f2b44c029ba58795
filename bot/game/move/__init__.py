"""Planning a move, explaining or refusing it, and making it."""
