"""Commands for turns, and the reminders and the pin that go with them."""
