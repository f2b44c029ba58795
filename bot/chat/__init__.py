"""Discord: interactions in, messages out, the pin and the reminders."""
