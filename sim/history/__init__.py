"""Journal, snapshots, replay and forks."""
