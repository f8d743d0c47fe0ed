"""The trained models that ship. docs/models.md is their model card."""

from pathlib import Path

FOLDER = Path(__file__).parent
