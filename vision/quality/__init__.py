"""Whether a game before this camera will be refereed well, and what would help most."""
