# What a question asks, as a value. A request may carry one in place of text, and an answer echoes
# the one that it ran. Zero or empty means unset. docs/questions.md describes the operations.

string EXISTS="exists"
string VERIFY="verify"
string DESCRIBE="describe"
string READ="read"
string LOCATE="locate"
string DISTANCE="distance"
string DIRECTION="direction"
string WHEN="when"
string DURATION="duration"
string COUNT="count"
string ORDER="order"
string NEIGHBOUR="neighbour"
string SUMMARISE="summarise"
string COMPARE="compare"
string REVISIT="revisit"
string NAME="name"
string UNSUPPORTED="unsupported"

string op                   # One of the above. Empty means no plan, and then nothing else may be set
string[] things             # Phrases such as "a red mug". One in double quotes is writing to look for
bool every                  # It takes all of the things, and not just any one
string[] excluded           # Things that do not count
string without              # What the thing must not have, such as a helmet
string place                # Where it must be. For NAME, the name to give to the place
string scope                # now or past. Unset, the present view is tried first, and then the memory
float64 since_ago           # The window's ends, in seconds before the question
float64 until_ago
float64 opening             # Only that many seconds from the start of the memory count
string which                # The sighting that is meant: first, second, last, best or nearest
bool polar                  # It asks for a yes or a no. EXISTS and VERIFY always do
bool negated                # Swaps yes and no
bool lacking                # Looks for the times when it was not so. With negated, that makes always
bool occasions              # COUNT counts the times that the thing came into view, not distinct things
int64 at_least              # With either, COUNT says whether the number is in that range
int64 at_most -1            # Here -1 means unset
string change               # For COMPARE: added, gone or moved
string baseline             # For COMPARE: visit (the last one), stay (its start) or just (a moment ago)
string text                 # The question for the VLM. For READ, the words that the writing should hold
