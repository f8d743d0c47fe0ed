"""The weights that ship, and the code that makes and measures them."""
