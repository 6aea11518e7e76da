"""The smallest change of the rules that meets some goals."""
