"""The data sets: shipped, planted, and the papers'."""
