# The memory node has saved this keyframe, or has no use for it.

string camera
string run
int64 seq
