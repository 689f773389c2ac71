"""Recordings of a whole cluster, as users make them, for `schedsim replay`."""
