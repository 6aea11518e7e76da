"""What will players build? A search for the best deck against the field, again and again."""
