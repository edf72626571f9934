"""Claims: what is true, who believes it, and what learning it does to them."""
