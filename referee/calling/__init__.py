"""When each kind of call is made, and in what words. Nothing here knows the card rules."""
