# A watch's first state, or a change of it.

uint8 UNKNOWN=0             # The robot cannot tell; never an all-clear
uint8 YES=1
uint8 NO=2

int64 number                # Counts up by one over all watches, across restarts of a saved memory
builtin_interfaces/Time stamp   # When the state was found, on the server's clock
string name
string question
uint8 state
string reason               # Why it is UNKNOWN
float64 probability
Evidence[] evidence
