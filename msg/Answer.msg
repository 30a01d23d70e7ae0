uint8 UNKNOWN=0             # Never sent, so an unfilled message cannot pass for an answer
uint8 OK=1
uint8 NOT_SEEN=2            # The question takes for granted something that was not seen
uint8 BEYOND_MEMORY=3       # It asks about a time before the oldest frame
uint8 UNSURE=4              # Below min_probability, the subject cannot be judged, or too little was watched
uint8 NO_FRAMES=5
uint8 CAMERA_STALE=6
uint8 TOO_DARK=7
uint8 NOT_READY=8
uint8 BUSY=9
uint8 TIMED_OUT=10
uint8 CANCELLED=11
uint8 INVALID=12
uint8 FAILED=13

string id
string question
uint8 status
string message              # For people: why, if the status is not OK
string text                 # Empty unless the status is OK
int32 choice -1             # Index into the request's choices; -1 unless the status is OK
float64 probability
Evidence[] evidence
Coverage coverage
string scope                # now, past or window
string policy
bool evolved                # Whether latent evolution ran
float64 newest_frame_age    # Seconds; -1 if unknown
float64 first_token_time    # Seconds from receiving the question
float64 total_time
Plan plan                   # What was run. Its op is empty if the question was not read
ViewPose goal               # For locate: a pose that the robot held, near the thing and facing it
