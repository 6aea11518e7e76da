"""What users subclass and call: strategies, and the rules in force."""
