"""Who played a card: the hand that brought it, its path, and where the players sit."""
