"""Goals: giving them, reading their terms from prose, and judging them."""
