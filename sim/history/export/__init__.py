"""A run in forms that live outside it: a chronicle, tables of events, and character cards."""
