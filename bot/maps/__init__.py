"""One reader for each outside format, and the export."""
