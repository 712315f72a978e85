"""Builds tapsight for other machines, and makes its packages."""
