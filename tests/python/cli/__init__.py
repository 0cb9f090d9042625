"""The `pirogue` command, on tiny programs."""
