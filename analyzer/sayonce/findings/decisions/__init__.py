"""What holds for a decision whoever read it: its tags, whether it lasts, what it replaces, and its export."""
