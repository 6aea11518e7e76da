"""What users subclass and call to write a game or a strategy."""
