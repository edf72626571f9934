"""Reports as one HTML file each, with their charts drawn in."""
