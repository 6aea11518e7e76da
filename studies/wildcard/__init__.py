"""The wildCard study: ordinary simcli commands, and a README for the game's designer made from their output."""
