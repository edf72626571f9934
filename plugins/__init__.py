"""The outside world: news, search, social media, puzzles and books."""
