"""Pick the sentences that state a rule, and word them."""
