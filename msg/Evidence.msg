# A frame behind an answer.

string camera
builtin_interfaces/Time stamp   # The image's own header stamp
float64 age                 # Seconds before the question; right even if the stamp is not
float64 score               # From 0 to 1
float32[<=4] box            # The thing found: left, top, right, bottom, from 0 to 1; or empty
ViewPose pose
# A JPEG, at most 320 pixels a side, with the box drawn. In a reply, it is empty unless the request
# set with_images.
sensor_msgs/CompressedImage image
