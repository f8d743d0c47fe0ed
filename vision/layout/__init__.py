"""Where things are on the table: the map, a camera that moves, the row, piles, fans and hands."""
