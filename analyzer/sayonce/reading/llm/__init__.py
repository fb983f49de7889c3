"""The person's own language model as the reader."""
