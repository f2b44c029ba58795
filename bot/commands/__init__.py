"""Each command, declared once: its options, the action it calls, the reply it builds."""
