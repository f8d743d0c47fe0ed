"""The measurements behind docs/figures.md. Run ``python -m benchmarks --help``."""
