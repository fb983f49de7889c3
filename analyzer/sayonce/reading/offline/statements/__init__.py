"""Pick the sentences that state a rule, and tidy them without changing what they say."""
