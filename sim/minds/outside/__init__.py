"""Minds that users write: they see plain observations, and give plain replies."""
