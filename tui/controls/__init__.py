"""What the main screen's keys do, one mode to a module."""
