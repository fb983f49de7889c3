"""From a rule's text to a check."""
