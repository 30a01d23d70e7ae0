"""The default policy: from a plan to an answer."""
