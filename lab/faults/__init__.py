"""Judges `check` on the census's UI kits and on the Compose screens."""
