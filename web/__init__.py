"""Flask pages and the JSON API, and pairing a phone."""
