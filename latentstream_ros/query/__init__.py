"""From a question to an answer: selection, evolution and decoding."""
