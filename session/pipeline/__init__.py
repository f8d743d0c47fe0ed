"""The loop: frames in, calls logged."""
