"""`report`: a stored run's tables and plots, without playing again."""
