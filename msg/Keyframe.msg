# One sampled frame, from the camera node to the memory node, which answers with a KeyframeAck.

string camera
string run                  # Changes whenever the camera node starts
int64 seq
builtin_interfaces/Time stamp   # The image's own header stamp
int64 captured              # Nanoseconds on the sender's timeline, which never runs backwards
int64 age                   # Nanoseconds from capture to this sending
uint8[] jpeg                # Empty: it was too dark to see
ViewPose pose               # The robot's. Its map_id is set even where the pose is not known.
uint8[] viewpoint           # The camera's pose, intrinsics and coarse depth, as Viewpoint.to_bytes
                            # writes them; empty without tf for the camera or without intrinsics
int64 oldest_held           # The lowest and highest seq of this camera that the sender can send
int64 newest_held           # again, as they are not acknowledged yet; both 0 if there is none
