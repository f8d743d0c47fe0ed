"""Who is playing what, from which source: one immutable set-up, changed by commands."""
