"""What viewers and the host say to each other."""
