"""Loading, running and analysing experiments."""
