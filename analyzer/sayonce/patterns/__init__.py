"""Group turns into topics, and find patterns over time."""
