# How much of a request's window the memory could speak for, counted from its oldest frame.
# The four shares add up to 1, or are all 0 if the memory was not consulted.

float64 indexed             # Watched by some camera, and searched
float64 waiting             # Recorded, but not searchable yet
float64 dark
float64 unrecorded          # No camera was delivering, or that time was forgotten
int64 waiting_frames        # Stored but not indexed, or still held by the camera node
