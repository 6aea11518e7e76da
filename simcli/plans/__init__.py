"""What is to be played: the options as typed, the checked plan, and who sits where."""
