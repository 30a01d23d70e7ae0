# The memory node has this keyframe.

string camera
string run
int64 seq
