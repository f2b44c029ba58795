"""Reading a creature from a stat block: text, Markdown, a paste from a PDF, or 5etools JSON."""
