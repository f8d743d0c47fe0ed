"""Who plays next, draws and standings. Pure: the same evening always gives the same draw."""
