"""`play`: a person takes a seat at the table."""
