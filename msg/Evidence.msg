# A frame behind an answer.

string camera
builtin_interfaces/Time stamp   # The image's own header stamp
float64 age                 # Seconds before the question; right even if the stamp is not
float64 score               # From 0 to 1
float32[<=4] box            # The thing found: left, top, right, bottom, from 0 to 1; or empty
float64[<=3] position       # Where that thing is: x, y and z in the current map's frame; or empty
float64 uncertainty         # About how many metres the position may be off
ViewPose pose
# A JPEG, at most 320 pixels a side, with the box drawn. In a reply, it is empty unless the request
# set with_images.
sensor_msgs/CompressedImage image
