"""Sightings in, calls out. Nothing here touches a camera, a database or a clock."""
