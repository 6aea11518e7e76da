"""`openspiel:NAME`: any turn-based game of OpenSpiel (Lanctot and others, 2019), as one of ours."""
