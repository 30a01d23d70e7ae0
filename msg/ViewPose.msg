# Where the robot stood when it took a frame. It has no stamp, since Nav2 cannot transform an old one.

bool known                  # False: there was no pose, and the other fields mean nothing
bool navigable              # In the map frame of the current map, and so fit for a Nav2 goal
string frame_id
string map_id               # The camera node's map_id at the time
geometry_msgs/Pose pose
