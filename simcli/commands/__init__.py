"""Each command as a function: it checks its input, plays, and hands the results to the report."""
