"""Turns results into terminal tables, plots and files."""
