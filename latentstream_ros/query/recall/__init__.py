"""The `default` policy: a way of looking things up for each kind of question."""
