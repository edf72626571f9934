"""Every query and command on a run, with no transport in it.

A module answers the requests of the module of the same name in `sim.protocol`. The host, the
command line and `sim.api` are fronts on it.
"""
