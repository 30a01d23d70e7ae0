# Where the robot stood when it took a frame. It has no stamp, since Nav2 cannot transform an old one.

bool known                  # False: there was no pose, and the other fields mean nothing
string frame_id
string map_id               # The camera node's map_id at the time
geometry_msgs/Pose pose
