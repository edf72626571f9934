"""What agents can do: the actions on offer, and how one starts and ends."""
