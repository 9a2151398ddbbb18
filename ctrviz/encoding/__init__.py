"""Columns to codes, labels, and user-item pairs."""
