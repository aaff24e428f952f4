"""The experiments behind the command line, as plain functions that return records."""
