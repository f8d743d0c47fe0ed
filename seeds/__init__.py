"""Starter data that ships: rule presets, sample games and the demo video."""
