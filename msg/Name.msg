# A name that someone gave to a place or a thing.

string PLACE="place"
string THING="thing"

string name
string kind
ViewPose pose               # Where the robot stood when it learnt the name
float64[<=3] position       # Where the thing is: x, y and z in the frame of `pose`; or empty
