"""Runs too long for a lesson, and their recorded results."""
