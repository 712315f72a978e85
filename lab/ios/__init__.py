"""The iOS test device: README.md."""
