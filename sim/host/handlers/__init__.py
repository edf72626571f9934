"""The requests that concern a viewer or the clock. `sim.service` answers all the others."""
