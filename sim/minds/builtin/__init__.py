"""The mind that needs no key: scores, templates and real memories."""
