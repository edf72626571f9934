"""What happens to agents whatever they choose: needs, perception and knowledge."""
