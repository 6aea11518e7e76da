"""Plans an experiment, plays its games in worker processes, and stores them."""
