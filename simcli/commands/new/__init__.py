"""`new`: writes a working file to start from."""
