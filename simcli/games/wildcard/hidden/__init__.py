"""Play with hidden hands: estimating the hands that a seat cannot see, and sampling whole states."""
