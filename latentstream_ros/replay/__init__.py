"""Running the memory over recordings, and scoring its answers."""
