"""Deck art, rendered scenes, training, export and filmed bot games. Never imported at run time."""

import os

# Ultralytics would otherwise send analytics and install packages when it is imported.
os.environ.setdefault("YOLO_OFFLINE", "true")
os.environ.setdefault("YOLO_AUTOINSTALL", "false")
os.environ.setdefault("YOLO_VERBOSE", "false")
