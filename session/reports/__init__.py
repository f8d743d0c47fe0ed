"""Verdicts, endings and progress, in words."""
