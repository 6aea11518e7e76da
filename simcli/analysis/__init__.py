"""Statistics, and the analyses built on them. They return data, and print nothing."""
