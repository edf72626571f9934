"""The rules: state and inputs in, events out."""
