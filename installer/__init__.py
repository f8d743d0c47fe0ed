"""The Windows installer: building it on Linux, and checking it under Wine."""
