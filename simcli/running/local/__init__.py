"""Worker processes on this machine, supervised so that a hang or a crash can be traced to its line."""
