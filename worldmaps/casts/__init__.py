"""People from outside a worldmap: character cards, personas, tables of people, and histories."""
