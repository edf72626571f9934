"""Reading a persona's prose."""
