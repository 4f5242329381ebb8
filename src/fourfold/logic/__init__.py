"""When a rule is true, and when it follows from another."""
