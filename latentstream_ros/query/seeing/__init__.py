"""Looking for a thing in memory, and how far to believe what the models say of it."""
