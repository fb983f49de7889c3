"""Rebuild the learned model. See README.md in this folder."""
