"""Life in a household: who looks after whom, shared meals and beds, and who may go where."""
