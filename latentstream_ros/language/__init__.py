"""Working out what a question asks: its kind, its subjects and its stretch of time."""
