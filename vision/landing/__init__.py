"""Where to look, which readings are of one card, and whether it was let go on a pile."""
