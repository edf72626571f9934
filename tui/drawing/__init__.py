"""Pictures made of cells: no widgets, no host."""
