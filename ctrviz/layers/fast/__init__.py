"""Fast forms. Each equals a spelled-out layer, second derivatives included."""
