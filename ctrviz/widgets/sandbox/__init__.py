"""The playground: the world that a reader paints, and the programs that learn it."""
