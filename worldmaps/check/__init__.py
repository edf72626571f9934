"""Finding and reporting what is wrong with a worldmap."""
