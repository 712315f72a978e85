"""Whole tasks, done with tapsight and with its peers, by scripts and by models."""
