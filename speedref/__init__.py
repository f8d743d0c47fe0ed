"""The command line. It wires the parts together and holds no logic."""
