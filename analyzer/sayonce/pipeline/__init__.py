"""Join the layers: read what is new, derive, and answer."""
