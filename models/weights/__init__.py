"""The trained models that ship. docs/models.md is their model card."""

from pathlib import Path

DETECTOR = Path(__file__).with_name("detector.onnx")
READER = Path(__file__).with_name("reader.onnx")
INDEX_READER = Path(__file__).with_name("index_reader.onnx")
