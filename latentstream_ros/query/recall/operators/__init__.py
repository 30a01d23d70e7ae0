"""One pure function for each operation: a plan and the senses in, a result out."""
