"""Handlers for the requests in `sim.protocol`: one module a topic, under the same name."""
