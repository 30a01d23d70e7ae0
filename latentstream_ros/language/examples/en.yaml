# Worked examples from which the question reader is fitted. Nothing is matched against them.
#
# Each key of `questions` is a kind and its flags; `|` separates the examples.
# {a}, {the}, {noun}, {nouns}, {who} and {place} stand for a subject. {t} is where a time phrase may
# stand, and {T} where one must. In `shapes`, * is any of ImageNet's class names and ~ an
# adjective; they give the subjects far more variety than `fills` could list. In `times`, # is any
# of `lengths`; in `questions`, % is any of `states`.
# `synonyms` are swapped in, and a kind's `asides` added, at random.
fills:
  a: >-
    a ladder | a red bucket | an open door | a man with a beard | a wheelchair | a pallet |
    a fire alarm | a cardboard parcel on the floor | someone in a lab coat | a child |
    a bicycle leaning on a fence | an elephant | a set of keys | a traffic cone |
    a person carrying a tray | a yellow van | smoke | water on the floor | any tools |
    some apples | a pair of scissors | a stop sign | an orange | a kitchen | a staircase |
    people | a nurse | a broken window | my wallet | a cup of tea | a wooden bench |
    a black and white rabbit | fruit | a clock | a 24 hour sign | a ten minute timer |
    a chain saw | a saw | a spot of oil | a show dog | a pass card | a watch | a first aid kit | a moving truck |
    a vending machine | a beach | two men talking | a lemon | a delivery driver |
    a spilled drink | a screwdriver | anyone | a potted plant | a chess board | a tiger |
    an empty corridor | a woman riding a scooter | a bridge over a river | rain |
    a picture of a ship | a plate of pasta | a sheep | a drone | books on a shelf
  the: >-
    the ladder | the door | the cart | the blue crate | the man with the backpack |
    the visitor's jacket | my keys | the forklift driver | the sign above the gate | the sofa |
    that van | the lamp | the cup on the desk | the duck | the woman who opened the door |
    the fridge | the fence around the garden | the parcel | the rocket | the ball |
    the bag that the boy was carrying | my phone | the flower | the bus | the hammer |
    the lid of the jar | the candle | the printer | the cyclist | the tractor |
    the vase beside the window | the kitchen | the goat | the old bridge | the child's balloon |
    the screen | the car parked outside | the toolbox | the watch | the frog | the harbour |
    our charger | the saw | the can | the hour hand of the clock
  noun: >-
    ladder | car | jacket | bucket | animal | vehicle | tool | fruit | red object |
    musical instrument | flower | drink | truck | hat | sign | penguin | wrench | fire hydrant |
    building | coffee cup | tennis racket | person | yellow food | insect
  nouns: >-
    people | chairs | boxes | cars | bottles | animals | apples | traffic cones | windows |
    coins | tools | children | ducks | red crates
  who: "anyone | someone | anybody | somebody"
  place: >-
    the desk | the floor | the shelf | the counter | the grass | the road | the workbench |
    the plate | the sand | the whiteboard
  doing: >-
    anyone running | someone lying on the ground | anybody wearing a mask | anyone asleep |
    someone waving | anyone holding a phone | somebody at the desk | anyone smoking | anyone hurt |
    someone standing by the door | anyone sitting down | anybody on the ladder | someone crying |
    anyone eating | anyone carrying a box | somebody using the printer | anyone in a wheelchair
  done: >-
    anyone collapsed | someone tripped | anybody climbed the fence | anyone opened the fridge |
    somebody waved | anyone sat on the bench | anyone worn a hat | someone dropped a tray |
    anyone been smoking | anyone slipped | anybody touched the valve | someone fainted
  do: >-
    anyone collapse | someone trip over | anybody climb the fence | anyone open the fridge |
    somebody wave | anyone sit on the bench | anyone wear a hat | someone drop a tray |
    anyone run | anybody pick up a box | someone ride a bike
shapes:
  a: >-
    a * | a * | a * | a ~ * | a ~ * | * | some *s | any *s | a * on a * | a * with a ~ * | my * |
    a person in a ~ * | a * next to a * | someone holding a * | a ~ * lying under a * | an * |
    a * made of * | a * viewed from behind | a ~-* * | a * without a *
  the: >-
    the * | the * | the * | the ~ * | the ~ * | the *'s * | the * on the * | the * in the ~ * |
    the * that the * was in | the *s of the * | the * with the ~ * | my * | the ~ one | that * |
    the * which someone put on the * | the * where the *s stood | the ~-* *
  noun: "* | * | ~ *"
  nouns: "*s | *s | ~ *s"
  place: "the * | the *s | the ~ *"
states: >-
  ajar | shut | unlocked | flashing | charging | plugged in | tilted | upside down | folded | ripe |
  hungry | sleeping | resting | eating | standing | lying down | crying | busy | occupied | free |
  clean | dry | hot | frozen | cracked | leaking | burning | loaded | covered | crooked | afloat |
  alone | happy | heavy | new | tall | blue | black | wooden | ready | safe | stuck | in use | on fire
adjectives: >-
  red | green | blue | yellow | white | black | grey | pink | brown | purple | small | large | tall |
  wooden | metal | plastic | shiny | dirty | striped | fluffy | broken | empty | round | hot | old |
  sleeping | parked | bushy | hard | soft | dark | hand | glass | paper | electric | rusty | wet
lengths: >-
  five minutes | 30 seconds | 2 minutes | ten seconds | three hours | 45 s | 90 seconds | 15 min |
  20 seconds | minute | hour | half minute | half hour | 2 days | 60 seconds | forty seconds |
  few minutes | couple of minutes | 8 secs | two minutes | 25 seconds | 4 hours |
  an hour | a minute | half an hour | a day
times:
  within: >-
    in the last # | in the last # | in the past # | during the last # | over the past # |
    within the last # | in the previous # | over the last # | in the final # | for the last # |
    in the most recent # | since # ago | less than # ago | last # | past # only | within # |
    in the preceding # | in these last # | no more than # ago | under # ago
  ago: >-
    # ago | # ago | # ago | # ago | # ago | # ago | # ago | # ago | # back | about # ago |
    around # ago | around # back | roughly # ago | # earlier | some # ago | exactly # ago
  older: >-
    more than # ago | more than # ago | over # ago | over # ago | at least # ago |
    before the last # | longer than # ago | earlier than # ago
  opening: >-
    in the first # | in the first # | during the first # | in your first # | within the first # |
    in the opening # of the run
synonyms:
  see: "notice | spot | observe | come across | encounter | meet | witness | catch sight of | view"
  saw: "noticed | spotted | observed | came across | encountered | met | passed"
  seen: "noticed | spotted | observed | come across | encountered | recorded | captured | detected"
  appear: "show up | turn up | come into view | pop up | feature"
  colour: "color | shade | hue"
asides:
  now: &present "right now | at the moment | currently | now | at present | in this frame | here"
  present: *present
  past: >-
    earlier | previously | a while back | back then | thinking back | from memory | on your way |
    during the patrol | in the recording | earlier on | some time ago
  seen: >-
    so far | up to now | until now | at any point | at any moment | on your round | on your travels |
    in the video | earlier | during the trip | anywhere | at all | since you started
  order: "chronologically | in the recording | during the patrol | on your way | thinking back"
openers: >-
  Hey robot, | Quick question: | Please tell me, | OK, | Sorry to bother you, but | Tell me: |
  I'm curious. | Robot, | Hi! | So | One more thing: | Just checking, | Could you tell me |
  I need to know, | Um,
closers: >-
  please | , robot | by any chance | , thanks | Answer briefly. | if you can tell | Yes or no. |
  exactly
questions:
  now: >-
    What can be seen? | What is visible from here? | What's here? | What is around you? |
    What have you got on camera? | What has {the} got on? | What is being shown? |
    Pick the best description of your view | What stands on {place}? |
    What lies beside {the}? | Which word fits the scene before you? | What shade is {the}? |
    What is {the} next to? | What sits in front of the lens? | Say what you see |
    Which scene is this? |
    What do you see? | What can you see right now? | Describe the scene. |
    Describe what is in view | What's ahead of you? | What are you looking at? |
    Where are you? | What room is this? | What kind of place are you in at the moment? |
    What is happening? | What's going on there? | Tell me what your camera shows |
    Current view? | What's that? | Which of these is in view? |
    Which option best describes the current scene? | What is in the picture? | Look around |
    What is directly before you at present? | Name the object in front of the camera |
    What have you got in sight? | Which of the following can you see now? |
    How is the weather? | What is the camera pointed at? | Who is there? |
    What colour is {the}? | What color is {the} right now? | What is {the} made of? |
    What does {the} look like? | What is {the} doing? | What shape is {the}? |
    What is written on {the}? | What is next to {the}? | Read {the} | What's on {place}? |
    What is lying on {place} at the moment? | Who is standing by {the}? |
    What is {the} holding? | How many {nouns} are there? | Count the {nouns} in view |
    How many {nouns} can you see? | What colour are the {nouns}? | Which {noun} is this? |
    What kind of {noun} do you see? | What {noun} is on {place}? |
    What type of {noun} is visible? | Describe {the} in front of you | Which side is {the} on? |
    How big is {the}? | What is {the} wearing? | Is {the} open or closed? |
    Tell me the colour of {the} you are looking at | What do the {nouns} have on them? |
    What is {the} sitting on? | What {noun} are you seeing at this instant? |
    colour of {the} now | What's in the latest frame? | Is {the} on the left or the right? |
    {noun} colour? | Which {noun} is that? | What pattern does {the} have? |
    Which {noun} is currently on screen? | What are the {nouns} standing on? |
    What surrounds {the}?
  now polar: >-
    Is {the} %? | Is {the} %? | Is {the} %? | Is {the} %? | Is {the} % now? | Are the {nouns} %? |
    Does {the} look %? | Is {the} still %? | Is {the} open? | Is {the} lit? | Is {the} full? | Is {the} dirty? | Is {the} smiling? |
    Is {the} sitting down? | Is {the} awake? | Is {the} blocked? | Is {the} locked? | Is {the} off? |
    Is {the} broken? | Is {the} tidy? | Is {the} still open? | Is {the} running? | Is {the} wet? |
    Does {the} have a handle? | Are the {nouns} green? | Is {the} parked? | Is {the} alive? |
    Is {the} switched on? | Is {the} red? | Are the {nouns} stacked? |
    Is {the} upright at the moment? | Does {the} look damaged? | Is {the} empty now? |
    Is {the} wearing a helmet? | Is {the} closed or not? | Is {the} moving? | Is it raining? |
    Is the way clear? | Are you indoors? | Is it daytime? | Are we outside right now? |
    Is it safe to drive on? | Is {the} wearing boots? | Is {the} holding a pen? |
    Is {the} wearing a coat? | Is {the} taller than the rest? | Is {the} larger than {the}? |
    Is anything unsafe here? | Is anything wrong? | Does anything look unusual? |
    Is there anything on {place}? | Is something inside {the}? | Does {the} say stop? |
    Does {the} show a number?
  present polar: >-
    Any sign of {a} in the present view? | Is {a} on screen? | Can {a} be seen from here? |
    Is anything like {a} in front of you? |
    Is there {a}? | Is there {a} in front of you? | Do you see {a}? |
    Can you see {a} right now? | Is {the} in view? | Is {the} still there? | Is {the} still around? | Is {the} there? |
    Are there any {nouns} here? | Is {the} visible at the moment? | Any {nouns} in sight? |
    Are you looking at {a}? | Is this {a}? | Does the current frame show {a}? | Is there {a} in the picture? |
    Can you still see {the}? | Is {the} here? | Do you have {a} in view currently? |
    Check whether there is {a} ahead | {noun} in view now? | Is {a} present? |
    Tell me if you can see {a} | Is {the} in the picture at this very moment? |
    Is {who} there? | Is {who} here? | Is there {who} in front of you? | Can you see {who}? |
    Is {who} around? | {who} in sight? | Is {who} in the room? | Tell me when {who} comes in |
    Is that {a} on camera? | Got {a} in front of you? | Check that {the} is there |
    Make sure there is {a} | Is {doing}? | Is {doing}? | Is there {doing}? | Do you see {doing}? |
    Is there {a} or {a}? | Can you see {a} and {a}? | Is there any {noun}?
  past: >-
    Do you recall which {noun} lay on {place}? | Can you remember what stood on {place}? |
    Can you remember which {noun} sat there? | What stood next to {the}? |
    What lay under {the}? | Which {noun} went past {the}? | What hung above {the}? |
    What shade was {the}? | What had {the} got on? | Back at {the}, what sat on {place}? |
    In the scene with {the}, what was on {place}? | What colour did {the} have? |
    Which {noun} drove by? | What kind of {noun} was parked there? | How did {the} look? |
    What colour was {the} {t}? | What color was {the} you saw earlier? |
    What was {the} made of? | What did {the} look like {t}? | What was {the} doing {t}? |
    What shape was {the}? | What was written on {the}? | What was next to {the}? |
    What did {the} say? | What was on {place} {t}? | Who was standing by {the}? |
    What was {the} holding? | What was {the} wearing {t}? | How many {nouns} were there {t}? |
    How many {nouns} did you see {t}? | What colour were the {nouns}? | Who moved {the}? |
    Which {noun} did you see {t}? | What kind of {noun} did you pass {t}? |
    What {noun} was on {place}? | Which {noun} showed up {t}? | Describe {the} from before |
    Do you remember the colour of {the}? | Recall {the}. What colour did it have? |
    Think back to {the}, what was beside it? | Earlier you passed {a}. What colour was it? |
    Remind me what {the} looked like | When you saw {the}, what was behind it? |
    You came across {a} a while ago; what shape did it have? | Was {the} open or closed? |
    What is the colour of {the} you saw earlier? | Earlier, what lay on {place}? |
    Which {noun} have you seen {t}? | From memory, what pattern did {the} have? |
    colour of {the} seen earlier | What sort of {noun} appeared previously? |
    Back at {the}, how was the weather? | What were the {nouns} standing on? |
    Name the {noun} you went past | Was {the} red or green? |
    Tell me the colour of {the} that we passed | What material was {the}? |
    A while back there was {a}. What was it on? | What was there when {the} was in view? |
    Can you recall what {the} was carrying? | {the} from earlier, what colour was it? |
    Name the {noun} from {T} | Which way did {the} go? | What did {the} do? |
    Who was here {t}? | Who came in {t}? | Who did you see {t}?
  past first: >-
    What colour was {the} the first time you saw it? | What colour was the first {noun}? |
    What was the first thing you saw? | How many {nouns} were there originally? |
    What did {the} look like at first? | What was on {place} at the very start? |
    When {the} first appeared, what was next to it? |
    What colour was the earliest {noun} you came across? | What did you see at the beginning? |
    Initially, what colour did {the} have? | On your first visit, what was on {place}?
  past last: >-
    What colour was {the} the last time you saw it? | What colour was the last {noun}? |
    What was the most recent {noun} you saw? | How many {nouns} were there last time? |
    What did {the} look like most recently? | What was on {place} on your latest visit? |
    When you last saw {the}, what was it doing? |
    What colour was the latest {noun} you passed? |
    Last time you saw {the}, what colour was it? | What was the last {noun} carrying? |
    What did the latest {noun} look like? | Who came by last? | Who did you see most recently?
  past second: >-
    What colour was {the} the second time you saw it? | What was next to the second {noun}? |
    On your second visit, what was on {place}?
  past polar: >-
    Was {the} open {t}? | Was {the} red? | Was {the} %? | Was {the} %? | Were the {nouns} %? |
    Did {the} have wheels? |
    Was {the} switched on earlier? | Were the {nouns} stacked? | Was {the} wearing a helmet? |
    Did {the} look damaged when you passed it? | Was {the} empty back then? |
    Was {the} ever %? | Has {the} ever been %? | Was there anything on {place} {t}?
  past polar last: >-
    Was {the} open when you last saw it? | Last time, was {the} empty? |
    Was the most recent {noun} blue?
  past polar first: "Was {the} closed the first time you saw it? | Was the first {noun} green?"
  seen polar: >-
    Is there a record of {a}? | Any trace of {a} in what you recorded? |
    Tell me if {a} was in anything you saw |
    Do your logs show {a}? | Have you any memory of {a}? | Has there been any sign of {a}? |
    Was there a time when {a} was in view? | Was there any point at which you could see {a}? |
    Could you see {a} at some stage? | Is {a} somewhere in your history? |
    Does {a} occur in the footage? | Can you remember {a}? | Is it true that you saw {a}? |
    Have you had {a} in front of you? | Has {a} ever been visible? |
    Is {a} one of the things you have seen? | Were you ever near {a}? |
    Have you seen {a} {t}? | Did you see {a} {t}? | Have you come across {a} {t}? |
    Did you notice {a} at any point? | Was there {a} {t}? | Were there any {nouns} {t}? |
    Have you ever spotted {a}? | Did {a} appear {t}? | Did {the} come by {t}? |
    Do you remember seeing {a}? | Do you recall {a}? | Has {a} been in view {t}? |
    Did you pass {a} on your way? | Any {noun} {T}? | Any sign of {a} so far? | Was there {a} sitting around anywhere? | Have you seen {a}? | Seen {a}? |
    seen any {nouns} today | At any time, was {a} visible? | Did we go past {a} earlier? |
    Is there {a} anywhere in your memory? | Does the recording contain {a}? |
    Has there been {a} {t}? | Did your camera catch {a}? |
    Look through your memory for {a}. Did you see any? |
    I can't find {the}. Has it crossed your path? | Think back. Was there {a}? |
    Tell me whether you have encountered {a} | Check if you saw {a} {t} |
    Did {a} show up during the patrol? | Ever run into {a}? |
    I'm looking for {a}. Have you seen one? | I lost {the}, did you happen to see it? |
    Can you confirm that you observed {a}? | Has {the} turned up yet? | Have you been to {a}? |
    Was {a} among the things you saw? | Did the footage show {a} at some point? |
    Along the route, did you find {a}? | Have you seen {a} before? |
    Would you say you have laid eyes on {a}? | Any {nouns} so far? |
    Search your memory for {a}. Is there one? | Did you ever get a glimpse of {a}? |
    Did {who} come in {t}? | Have you seen {who} {t}? | Was {who} here {t}? |
    Has {who} been by {t}? | {noun} {T}? | {nouns} {T}? |
    Was {the} ever on camera? | Spot {a} anywhere? | Was {the} there {t}? | Was {the} in view {t}? |
    Was {the} visible {t}? | Was {the} here {t}? | Has {the} been there {t}? |
    Has {done} {t}? | Has {done}? | Did {do} {t}? | Did {do}? | Was {doing} {t}? |
    Have you seen {a} or {a} {t}? | Did you see both {a} and {a}? | Did {who} walk past {t}? |
    Has {who} turned up {t}? | Did {who} stop by? | Has {who} entered {t}? | Did you just see {a}?
  when last: >-
    When did you last see {the}? | When did you see {a}? | How long ago did you see {the}? |
    When was {the} last in view? | What time did {the} go by? |
    When was the last time you came across {a}? | How long has it been since you saw {the}? |
    Last sighting of {the}, when? | Give me the time of the most recent {noun} sighting |
    When was {the} here? | {noun} last seen when | How recently did {the} appear? |
    At what point did you most recently spot {a}? | Tell me when {the} was last visible |
    How many minutes ago was {the} there? | How long since {the}? |
    When was {who} last here? | When did you last see {who}? |
    Do you remember when you passed {the}? | When did {the} leave? |
    When was {the} there? | When was {the} last there? | How long has {the} been gone?
  when first: >-
    When did you first see {the}? | When did {the} first appear? |
    When was the first time you noticed {a}? | When did {the} arrive? |
    How long ago did {a} first show up? | What was the earliest time you saw {the}? |
    Time of the first {noun} sighting | At what point did you first come across {a}? |
    Tell me when {the} initially came into view | {noun} first seen when
  lasting last: >-
    How long was {the} there? | For how long did you see {the}? | How long did {the} stay? |
    How long was {the} in view? | For how many seconds was {the} visible? |
    How much time did you spend looking at {the}? | How long did {the} remain on camera? |
    What was the duration of the {noun} sighting? | How long has {the} been here?
  lasting first: "How long did {the} stay the first time? | How long was the first {noun} in view?"
  often: >-
    How many times did you see {the} {t}? | How often have you seen {a} {t}? |
    How many times has {the} come by {t}? | On how many occasions did {a} appear {t}? |
    Count the times you saw {the} | How often did you pass {the} {t}? |
    Number of {noun} sightings {t}? | How many separate times was {the} in view? |
    Did you see {the} once or twice? | How many {nouns} came by {t}? |
    How many {nouns} have gone past {t}?
  revisit polar: >-
    Have you been here before? | Have we been to this place already? | Do you know this place? |
    Do you recognise this spot? | Were you here earlier? | Have you seen this room before? |
    Did we come this way before? | Is this somewhere you have visited? | Does this look familiar? |
    Have you visited this place {t}?
  revisit: >-
    When were you last here? | When did we last come this way? | How long ago were you here? |
    When was your previous visit to this place? | How long since you last visited this spot?
  where last: >-
    Where did you last see {the}? | Where did you see {a}? | Where was {the}? |
    Where is {the}? | Where did I leave {the}? | Where can I find {a}? |
    In what place did you spot {the}? | Where was {the} most recently? |
    Last known location of {the} | Whereabouts was {the} the last time? |
    Tell me where {the} was last seen | Which room was {the} in? | Where's {the} gone? |
    Where have you seen {a}? | Do you know where {the} is? |
    In which setting did {the} last appear? | Where were the {nouns}? | Find {the} |
    {noun} last seen where
  where first: >-
    Where did you first see {the}? | Where was {the} the first time? |
    Where did {a} first turn up? | Where was {the} originally? |
    In what place did you initially notice {the}? | Location of the earliest {noun} sighting |
    Where was the first {noun}?
  order first: >-
    Which came earlier on your route? | Which of the two did you see initially? |
    Which was the first to appear? | Which one is older in your memory? |
    Which is the older sighting, {the} or {the}? | Which of them came sooner? |
    Pick the one you saw earliest | Which came first in the video, {a} or {a}? |
    Which lies further back, {the} or {the}? | Choose the earlier of {the} and {the} |
    Which did you see first, {a} or {a}? | What came first, {the} or {the}? |
    Which appeared earlier, {the} or {the}? | Of {the} and {the}, which showed up sooner? |
    {the} or {the}, which one was first? | Who arrived first, {the} or {the}? |
    Between {a} and {a}, which did you come across earliest? |
    Which was longer ago, {the} or {the}? | first seen, {noun} or {noun} |
    Which of these {nouns} did you see first? | Which of the following {nouns} came earliest? |
    Which of these did you see first? | Which one came before the other? |
    Which of the following appeared earliest? | Did you see {the} or {the} first? |
    Tell me which you passed before the other, {a} or {a} | Earlier one, {noun} or {noun}? |
    In what order did you see {the} and {the}? | Did {the} come before or after {the}? |
    Was {the} seen before or after {the}? | You saw {a} and {a}. Which was the earlier? |
    Which preceded the other, {the} or {the}? | What happened first, {a} or {a}?
  order last: >-
    Which came later on your route? | Which was the last to appear? |
    Which of the two did you see second? | Which is newer in your memory, {the} or {the}? |
    Which is the fresher sighting, {the} or {the}? | Pick the one you saw most recently |
    Which came last in the video, {a} or {a}? | Which is closer to now, {the} or {the}? |
    Choose the later of {the} and {the} |
    Which did you see last, {a} or {a}? | What came later, {the} or {the}? |
    Which appeared more recently, {the} or {the}? |
    Of {the} and {the}, which showed up second? | {the} or {the}, which one was last? |
    Who arrived later, {the} or {the}? | Between {a} and {a}, which is the more recent? |
    Which of these {nouns} did you pass last? | Of these {nouns}, which is the most recent? |
    Which of these did you see most recently? | Which one came after the other? |
    Did you see {the} or {the} last? | Which of the following appeared latest? |
    later one, {noun} or {noun} | You saw {a} and {a}. Which came afterwards? |
    Which followed the other, {the} or {the}? | What came second, {a} or {a}?
  order polar first: >-
    Did {the} pass before {the}? | Did you see {a} before {a}? |
    Was {the} there earlier than {the}? | Did {the} precede {the}? |
    Is it true that {the} came before {the}? |
    Say if {the} was seen before {the} | Had you seen {the} before you saw {the}? |
    {noun} before {noun}? | Did {the} show up ahead of {the}? | Was {the} seen prior to {the}? |
    Did you notice {the} first and {the} afterwards?
  order polar last: >-
    Did {the} pass after {the}? | Did you see {a} after {a}? |
    Was {the} there later than {the}? | Did {the} follow {the}? |
    Is it true that {the} came after {the}? |
    Tell me whether {the} appeared after {the} | Did you spot {the} after you saw {the}? |
    {noun} after {noun}? | Was {the} seen more recently than {the}? |
    Did {the} only turn up after {the}? | Have you seen {a} since {the}? |
    Has {the} been by since you saw {the}?
  beside first: >-
    What did you see just before {the}? | What came right before {the}? |
    Which one did you pass immediately before {the}? | Which {noun} came directly before {the}? |
    Where were you before you saw {the}?
  beside last: >-
    What did you see right after {the}? | What came next after {the}? |
    Which object followed directly after {the}? | What {noun} did you see just after {the}? |
    Where did you go after passing {the}?
  summary: >-
    What happened {t}? | What did you see {t}? | What have you seen {t}? |
    Summarise what you saw {t} | What went on {t}? | Give me a recap of what you passed {t} |
    List the things you came across {t} | Where have you been {t}? | Where were you {T}? |
    Which of these did you see {t}? | Which of these did you see {T}? | Which of the following appeared {t}? |
    What was in view {T}? | Anything to report {t}? | Describe your patrol so far |
    Tell me about your day | Name something that you noticed {t} | What showed up {T}? |
    Which one was on camera {T}? | Catch me up on what you observed {t} |
    What were you looking at {T}? | What did I miss?
  change: >-
    What has changed {t}? | What is different now? | What changed on {place}? |
    Spot the difference | How has the scene changed? | What happened to {the} since then? |
    Describe any differences from before | What has become of {the} since earlier?
  change visit: >-
    How does this place differ from last time? | Compare this view with your earlier visit |
    What changed since you were last here? |
    What has happened to {the} since your previous visit? |
    You've been here before. What is different?
  change stay: >-
    What has changed since you arrived? | What is different since you got here? | What changed while you were standing here? |
    What's different since you parked?
  change just: "What just changed? | What changed a moment ago?"
  change added: >-
    What was added {t}? | What's new here? | What has appeared since before? |
    What is here now that wasn't before? | Which thing has been put on {place}? |
    Tell me what is new on {place} | Which {noun} was added? | What has someone left here?
  change added visit: >-
    What is new since your last visit? | What's here that wasn't here last time? |
    What was added since you last came by?
  change added stay: >-
    What has turned up since you got here? | What was put down while you watched? |
    What's new since you stopped?
  change added just: >-
    What just showed up? | What has just been added? | What came into view just now? |
    What has just appeared? | Who just arrived? | What just turned up?
  change gone: >-
    What has been taken away? | What is missing from {place}? | What has gone {t}? |
    What was removed from {place}? | What disappeared? |
    What was here earlier that is no longer here? | Something vanished. What was it? |
    Which {noun} is no longer there? | What used to be here? | Which {noun} is gone? | Which {noun} used to be here instead of {the}? |
    What stood here before, where {the} is now? | What did {the} replace? |
    What was in this spot before {the} took its place? |
    Which {noun} stood here earlier, in the place of {the}? | What {noun} was here before {the} came?
  change gone visit: >-
    What is missing compared with last time? | What has gone since you were here before? |
    What was here on your last visit but isn't now?
  change gone stay: >-
    What has been removed since you arrived? | What went missing while you waited here?
  change gone just: "What just disappeared? | What was removed just now?"
  change moved: >-
    Which object moved? | What has been moved {t}? | What is in a different position? |
    Which {noun} has shifted? | Which way did {the} move since before?
  change moved visit: >-
    What has moved since last time? | What was moved since your previous visit?
  change moved just: "What just got moved?"
  change polar: >-
    Has anything changed {t}? | Is anything different from before? |
    Did something change here? | Notice any difference? | Any change {t}? | Has {the} changed? |
    Are the {nouns} different from earlier?
  change polar visit: >-
    Any changes since your last visit? | Does it look different than last time? |
    Has this place changed since you were last here? |
    Is {place} different from when you last saw it? |
    Compared with your previous round, has anything changed?
  change polar stay: >-
    Has anything changed since you got here? | Did anything change while you were waiting? |
    Any difference since you stopped?
  change polar just: "Did anything just change? | Has something changed this very moment?"
  change polar added: >-
    Has something been added? | Anything new {t}? | Is there anything new {t}? | Did anything appear {t}? |
    Has something been put on {place}?
  change polar added visit: >-
    Is there anything new compared with your last visit? |
    Was something added since last time?
  change polar added stay: "Has anything turned up since you arrived?"
  change polar gone: >-
    Is anything missing? | Was anything taken from {place}? | Has something been removed {t}? |
    Has {the} been taken away?
  change polar gone visit: >-
    Has something disappeared since you were last here? |
    Is anything gone compared with the last time?
  change polar gone stay: "Did anything vanish while you stood here?"
  change polar moved: >-
    Has anything moved on {place}? | Has {the} moved? | Has {the} been moved {t}? |
    Did anyone rearrange {place}? | Did something move {t}?
  change polar moved visit: >-
    Has {the} moved since your last visit? | Was anything moved since last time?
  change polar same: >-
    Is everything the same as before? | Does {place} look as it did earlier? |
    Is the scene unchanged? | Has everything stayed put {t}?
  change polar same visit: >-
    Is it all just as you left it? | Same as last time? |
    Is this place unchanged since your last visit?
  change polar same moved: >-
    Is {the} still in the same place? | Is everything still where it was? |
    Is {the} where it was before?
replies:
  "yes": >-
    yes | Yes. | yeah | true | correct | Yes, I have | yes I did | Yes, there is | I have |
    I did | affirmative | Yes, it was | seen | yes, something changed | y
  "no": >-
    no | No. | nope | false | incorrect | No, I haven't | no I did not | No, there isn't |
    I have not | never | negative | No, it wasn't | not seen | n | nothing | nothing changed |
    nothing has changed | none of these | no change | neither | nothing is different |
    I never saw one
  now: "just now | right now | a moment ago | it is in view now | moments ago"
  before: "before | earlier | before it | first | it came before"
  after: "after | later | after it | afterwards | it came after"
  added: >-
    something was added | a cup was added | the box appeared | there is a new chair |
    one more arrived | a bag has been put down
  gone: >-
    something was removed | it is gone | the cup is gone | the box disappeared |
    a chair was taken away | the bag is missing | it vanished
  moved: >-
    it moved | the cup moved | the box was moved | it moved to the left |
    a chair has shifted right | they swapped places
  other: >-
    red | dark green | two | three | none left | on the left |
    wood | open | closed | in a field | not sure | cannot tell | a nose | a notebook | yellow |
    noon | north | yeast
