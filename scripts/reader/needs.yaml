# Everyday needs, and the visible things or rooms that meet them, best first (model-written).
- things: [a water dispenser, a drinking fountain, a kitchen sink, a vending machine]
  needs: "I'm thirsty | get some water | something to drink | fill up my bottle | my throat is dry | I'm parched | have a drink | I'm dehydrated | refill this jug"
- things: [a coffee machine, a cafe, a kettle]
  needs: "get a coffee | some caffeine | a hot drink | I can't keep my eyes open | something to wake me up | grab an espresso | refill my coffee"
- things: [a kettle, a coffee machine, a stove]
  needs: "make tea | boil some water | have a cuppa | hot water for my noodles | brew something herbal | fill a hot water bottle"
- things: [a fridge, a vending machine]
  needs: "something cold to drink | get a soda | grab a beer | a chilled juice | some milk for my tea | buy a can of something fizzy"
- things: [a mug, a drinking glass, a paper cup]
  needs: "something to drink from | pour my tea into something | serve the juice | something to hold my coffee | pour out some wine | give my guest some water"
- things: [a cafeteria, a vending machine, a fridge, a kitchen]
  needs: "I'm hungry | something to eat | get lunch | I'm starving | a bite to eat | I haven't eaten all day | buy food | my stomach is rumbling | have breakfast"
- things: [a vending machine, a fruit bowl, a cookie jar]
  needs: "buy a snack | something sweet | I'm peckish | something to nibble | my blood sugar is low | get some chocolate"
- things: [a microwave, an oven, a stove]
  needs: "heat up my food | my soup is cold | warm my lunch | reheat leftovers | my coffee has gone cold | defrost some chicken | make popcorn | warm the baby's bottle"
- things: [a stove, a kitchen]
  needs: "cook dinner | fry an egg | boil pasta | make a meal | simmer a sauce | do some cooking"
- things: [an oven]
  needs: "bake a cake | roast a chicken | cook a frozen pizza | make cookies | do some baking | roast vegetables"
- things: [a toaster, an oven]
  needs: "make some toast | brown a bagel | toast my sandwich | crisp up this bread | warm a crumpet | heat a waffle"
- things: [a fridge]
  needs: "keep my lunch cold | store the leftovers | this milk needs to stay cold | chill the wine | keep vegetables fresh | put the yoghurt away | stop the meat going off | keep my insulin cool"
- things: [a freezer, a fridge]
  needs: "keep ice cream frozen | get some ice | freeze this bread | my frozen peas are thawing | something cold for a swollen ankle | store meat for months"
- things: [a dining table, a cafeteria, a picnic table]
  needs: "eat my lunch | somewhere to eat | serve dinner | have a meal together | sit down with my sandwich | host a dinner party"
- things: [a kitchen knife, a cutting board, a kitchen counter]
  needs: "chop vegetables | slice bread | something to cut the cake | prepare a salad | dice an onion | peel an apple"
- things: [a bottle opener, a corkscrew, a can opener]
  needs: "open this bottle | something to open tins with | uncork the wine | get the cap off my beer | open a can of beans | something to pull a cork"
- things: [a cutlery tray, a kitchen drawer]
  needs: "something to eat with | something to stir my tea | put the forks away | keep the spoons | lay the table | store a new knife"
- things: [a blender, a food processor]
  needs: "make a smoothie | puree the soup | whizz up a milkshake | crush some berries | mix a protein shake | make baby food"
- things: [a pantry, a kitchen cabinet]
  needs: "store dry food | put away the groceries | keep the cereal | somewhere for tins and pasta | stock up the flour | keep the spices"
- things: [a kitchen cabinet, a dish rack]
  needs: "put the clean plates | store the glasses | let the dishes dry | keep pots and pans | put the bowls away | somewhere for the crockery"
- things: [a fruit bowl, a fridge]
  needs: "put these bananas | something healthy to snack on | keep the oranges | get some fruit | leave the pears to ripen | get my vitamins | eat something healthy | something nutritious | a wholesome snack | something fresh to eat"
- things: [a dishwasher, a kitchen sink]
  needs: "put these dirty dishes | wash up | rinse my mug | clean the pans | my plate is dirty | do the dishes"
- things: [a kitchen sink, a sink]
  needs: "wash this apple | rinse the lettuce | drain the pasta | pour this away | fill a bucket | tip out cold tea"
- things: [a sink, a restroom, a hand sanitizer dispenser]
  needs: "wash my hands | my hands are sticky | wash my face | freshen up | my hands are filthy | get this ink off my fingers | brush my teeth"
- things: [a hand sanitizer dispenser, a sink]
  needs: "disinfect my hands | kill the germs | sanitise before going in | I touched something contagious | clean my hands without water | something antibacterial"
- things: [a restroom, a toilet]
  needs: "pee | use the toilet | nature calls | I'm bursting | relieve myself | spend a penny | I feel sick | throw up | my kid needs a wee | take a leak | have a wee | use the loo | go to the john | take a dump | have a poo | go number two | do a number one | take a whizz | have a tinkle | powder my nose | empty my bladder | use the bog | hit the head | go potty | have a slash | use the facilities | take a piss | I need the lav"
- things: [a shower, a bathtub, a bathroom]
  needs: "take a shower | I'm all sweaty | wash my hair | get clean after the gym | rinse off | I'm covered in mud"
- things: [a bathtub]
  needs: "have a soak | take a bath | bathe the baby | relax in hot water | wash the dog | give the kids a wash"
- things: [a paper towel dispenser, a hand dryer, a towel]
  needs: "dry my hands | my hands are wet | something to dry off with | I got soaked in the rain | dry my face | I'm dripping wet"
- things: [a hair dryer, a towel]
  needs: "dry my hair | my hair is wet | blow-dry my fringe | style my hair | something for damp hair | get my hair dry before going out"
- things: [a towel rail, a wall hook]
  needs: "hang my towel | let this towel dry | put a wet flannel | hang up my bathrobe | air the bath mat | somewhere for a damp washcloth"
- things: [a mirror, a restroom]
  needs: "check my hair | see how I look | fix my makeup | straighten my tie | put in my contact lenses | check my outfit | have a shave | look at myself | see my reflection | check my face | see if there's something in my teeth"
- things: [a box of tissues, a roll of toilet paper]
  needs: "blow my nose | my nose is running | wipe my eyes | I'm about to sneeze | something to dry my tears | clean my glasses"
- things: [a baby changing table, a restroom]
  needs: "change the baby | the baby needs changing | change a nappy | deal with a dirty diaper | my toddler is wet | clean up my newborn"
- things: [a changing room, a restroom]
  needs: "change my clothes | try this on | get into my uniform | get changed | see if these jeans fit | put on my gym kit"
- things: [a chair, a sofa, a bench]
  needs: "sit down | somewhere to sit | my feet hurt | take a seat | rest my legs | I can't stand for long | I feel faint | my back is killing me | catch my breath"
- things: [a sofa, an armchair, a bed]
  needs: "I'm tired | have a rest | relax | put my feet up | I'm exhausted | take a break | somewhere comfortable | I'm worn out | unwind"
- things: [a bed, a sofa]
  needs: "lie down | take a nap | get some sleep | I'm sleepy | somewhere to spend the night | stretch out | put my guest up overnight | lie on something soft | something soft to lie down on | somewhere soft to flop | have a snooze | get some shut-eye"
- things: [a crib, a bed]
  needs: "put the baby to sleep | my infant needs a nap | lay the little one down | somewhere for a baby to sleep | settle my newborn | it's the baby's bedtime"
- things: [a cushion, a pillow]
  needs: "something to rest my head on | support my back | this seat is too hard | prop up my leg | something soft to kneel on | something to lean against"
- things: [a waiting area, a bench, a chair]
  needs: "wait | wait for my appointment | I'm early | sit until I'm called | wait for a friend | pass the time before my interview"
- things: [a desk, a table]
  needs: "work on my laptop | do my homework | get some work done | somewhere to study | fill in a form | write a letter | spread out my papers | sit and work | set up my computer | somewhere to do paperwork"
- things: [a meeting room, a conference table]
  needs: "hold a meeting | talk with my team | interview a candidate | sit together and discuss | meet a client | run a workshop"
- things: [a phone booth, a meeting room]
  needs: "take a phone call | have a private conversation | join a video call | somewhere private | talk without being overheard | be alone for a minute"
- things: [a library, a reading room, an armchair]
  needs: "somewhere quiet | read quietly | it's too noisy to concentrate | revise for my exam | get some peace | curl up with a novel"
- things: [a prayer room, a chapel]
  needs: "pray | meditate | say my prayers | somewhere to worship | have a moment of reflection | light a candle for someone"
- things: [a side table, a table, a counter]
  needs: "set down my drink | put this tray down | my hands are full | somewhere to rest my plate | leave my cup | a surface to put things on"
- things: [a coat rack, a wall hook, a wardrobe]
  needs: "hang my coat | leave my jacket | somewhere for my hat | hang up a scarf | take off my raincoat | put the guests' coats"
- things: [a wardrobe, a clothes hanger, a chest of drawers]
  needs: "put my clothes away | hang this shirt | store my dresses | keep a suit uncreased | something to wear | unpack my things"
- things: [a chest of drawers, a wardrobe]
  needs: "keep my socks | store folded T-shirts | put away underwear | somewhere for my jumpers | keep my pyjamas | put folded laundry"
- things: [a shoe rack, a closet]
  needs: "put my shoes | leave my boots | take off my trainers | store sandals | somewhere for footwear | keep my slippers"
- things: [a linen closet, a wardrobe]
  needs: "store spare bedding | get fresh sheets | keep the clean towels | put away the duvet | change the bed | keep extra pillows"
- things: [an umbrella stand]
  needs: "put my wet umbrella | leave my brolly | my umbrella is dripping | stand a walking stick | let an umbrella drain | park my parasol"
- things: [a locker, a luggage rack]
  needs: "leave my luggage | somewhere to put my bag | lock up my things | stow my backpack | store my belongings during the shift | drop off my suitcase"
- things: [a safe, a locker]
  needs: "keep my passport safe | lock away cash | store valuables | hide my jewellery | somewhere secure | protect something expensive"
- things: [a key hook, a key cabinet, a small tray]
  needs: "hang my keys | leave the car key | return a key | drop my loose change | empty my pockets | keep the spare fob"
- things: [a bookshelf]
  needs: "put these books | something to read | borrow a novel | look something up in a book | shelve a textbook | find a recipe | pick a bedtime story | store books | keep my novels | put away my textbooks | somewhere for my paperbacks"
- things: [a filing cabinet, a ring binder]
  needs: "file these papers | store documents | keep the invoices | archive old records | organise my paperwork | look up a personnel file"
- things: [a desk drawer, a pen holder]
  needs: "put my pens | keep my stationery | tidy away small bits | store paper clips | clear the clutter off my desk | somewhere for pencils"
- things: [a storage room, a shelving unit, a cupboard]
  needs: "store these boxes | put this out of the way | keep spare equipment | stash the decorations | somewhere for things we rarely use | stack the supplies"
- things: [a pallet rack, an empty pallet]
  needs: "put away this stock | unload the delivery | store bulk goods | stack heavy cartons | set down a load | somewhere for incoming freight"
- things: [a toy box, a storage basket]
  needs: "put the toys away | tidy up the Lego | keep the stuffed animals | store the kids' things | clear up after playtime | somewhere for the dolls"
- things: [a bedside table]
  needs: "put my glasses at night | keep my phone by the bed | set down my bedtime book | somewhere for an alarm clock | keep water within reach while I sleep | leave my watch overnight"
- things: [a display cabinet, a mantelpiece, a shelf]
  needs: "show off a trophy | display a photo | put an ornament | exhibit the good china | stand my birthday cards | somewhere for souvenirs"
- things: [a vase, a jug]
  needs: "put these flowers in water | arrange a bouquet | something to hold roses | keep the tulips fresh | display cut flowers | my flowers are wilting"
- things: [a trash can, a dumpster]
  needs: "throw this away | get rid of this trash | bin my wrapper | dispose of rubbish | toss a used tissue | spit out my gum | I have some garbage | chuck this cup"
- things: [a recycling bin]
  needs: "recycle these cans | put the recycling | get rid of empty bottles | throw out waste paper | dispose of cardboard | drop off plastic packaging"
- things: [a compost bin, a trash can]
  needs: "throw out food scraps | get rid of a banana peel | dump garden waste | put the coffee grounds | compost the peelings | scrape my plate"
- things: [a dumpster, a skip]
  needs: "take out the bin bags | dump a broken chair | get rid of bulky waste | throw out rubble | empty the bins | dispose of old furniture"
- things: [a battery recycling box, an electronic waste bin]
  needs: "get rid of old batteries | recycle a dead phone | dispose of electronics | drop off used toner | throw out broken cables | hand in e-waste"
- things: [a sharps container, a clinical waste bin]
  needs: "dispose of a needle | throw away a used syringe | get rid of bloody dressings | discard a scalpel blade | bin medical waste | put a used lancet"
- things: [a paper shredder]
  needs: "destroy confidential papers | shred documents | get rid of bank statements | dispose of private letters | make this printout unreadable | destroy an old credit card"
- things: [a power outlet, a phone charger, a power strip]
  needs: "plug it in | charge it | my laptop's battery is flat | charge my phone | my phone is almost dead | plug in my laptop | somewhere to plug in | my tablet is on two percent | get some power | top up my headphones | plug in a lamp | charge my laptop | charge my computer | my laptop is about to die | power my PC | plug in a charger"
- things: [an extension cord, a power strip]
  needs: "my cable doesn't reach | plug in several things at once | get power across the room | run electricity outside | I've run out of sockets | something to extend this lead"
- things: [an electric vehicle charger]
  needs: "charge my car | plug in my EV | my car is low on range | top up the electric van | charge my e-bike | recharge a scooter"
- things: [a fuse box]
  needs: "reset the breaker | the power has tripped | cut the electricity | change a fuse | get the power back on | isolate a circuit"
- things: [a printer, a photocopier]
  needs: "print something | print my boarding pass | get a hard copy | pick up my printout | put this report on paper | run off some handouts"
- things: [a photocopier, a scanner, a printer]
  needs: "make photocopies | scan a contract | make a copy of this form | digitise a document | duplicate my ID | turn these pages into a PDF | copy a document | do some copying | xerox these notes | I need two more of this page"
- things: [a computer, a laptop]
  needs: "check my email | get online | look something up on the internet | type up a document | browse the web | open a spreadsheet | send an email | answer my emails | read my inbox | do some programming | use the internet"
- things: [a wifi router, a network socket]
  needs: "restart the internet | plug in an ethernet cable | my connection keeps dropping | get a wired connection | reset the wifi | get on the network"
- things: [a telephone, a reception desk]
  needs: "make a call | ring a taxi | phone home | I have no mobile and must call someone | dial an extension | call an ambulance"
- things: [a projector, a large screen]
  needs: "show my slides | give a presentation | share my screen with the room | project a video | present to the team | rehearse my talk"
- things: [a whiteboard, a flip chart]
  needs: "sketch out ideas | brainstorm | draw a diagram for everyone | explain something visually | work through an equation | map out a plan | write up a formula | write something for the whole team to see"
- things: [a pen, a pencil, a marker]
  needs: "something to write with | sign this | my biro has run out | mark a box | underline something | fill in a crossword"
- things: [a notepad, a sticky note, a whiteboard]
  needs: "something to write on | take notes | jot down a number | leave a message | make a shopping list | do a quick doodle"
- things: [a notice board]
  needs: "pin up a flyer | see the announcements | advertise a room | put up a poster | find out about events | check the rota"
- things: [a stapler, a paper clip]
  needs: "staple these pages | keep these sheets together | fasten a handout | attach a receipt to a form | something to bind papers | clip my notes"
- things: [a pair of scissors, a box cutter]
  needs: "something to cut this tape | open a parcel | cut paper | snip a loose thread | remove a tag | cut some string"
- things: [a roll of tape, a glue stick]
  needs: "seal this box | stick something together | mend a torn page | wrap a present | something sticky | fix a sign to the door"
- things: [a mailbox, a mail room]
  needs: "post a letter | drop off this package | send a parcel | collect my mail | pick up a delivery | mail a postcard"
- things: [a weighing scale]
  needs: "weigh a parcel | see how heavy this is | weigh myself | measure out flour | check my suitcase isn't overweight | find out my weight"
- things: [a tape measure, a ruler]
  needs: "measure something | see how long this is | check if the sofa will fit | draw a straight line | take the dimensions | find the width of the window"
- things: [a clock]
  needs: "see what time it is | check the time | keep an eye on the time | see if I'm late | set my watch | something that tells the time"
- things: [a light switch, a lamp]
  needs: "it's too dark to read | turn on the light | get more light | brighten the room | I can't see a thing | dim the room | something to read by | light up my desk | switch the lights off | make it brighter"
- things: [a flashlight, a candle]
  needs: "see in a power cut | something to light my way | look into a dark corner | see under the cabinet | the lights have gone out on me | a portable light"
- things: [a window blind, a curtain]
  needs: "block the sun | the glare is in my eyes | darken the room | stop people looking in | keep the daylight out | there's a reflection on my screen | get some privacy from the street | make it darker | cover the window"
- things: [a radiator, a heater, a blanket, a fireplace]
  needs: "I'm cold | warm up | somewhere warm | I'm freezing | my fingers are numb | I'm shivering | it's too chilly for me | something to keep me warm"
- things: [a fan, an air conditioner, a window]
  needs: "I'm too hot | cool down | I'm boiling | somewhere cool | get a breeze | I'm sweltering | cool the room | bring the temperature down | make the office cooler | get the air moving | this room is like an oven"
- things: [a thermostat]
  needs: "turn up the heating | change the temperature | turn down the air conditioning | make the room warmer | adjust the climate | switch the heat off"
- things: [a window, a balcony, an exit door]
  needs: "get some fresh air | it's too stuffy for me | air the room | look outside | see what the weather is doing | enjoy the view"
- things: [an umbrella, a raincoat]
  needs: "keep the rain off | stay dry outside | something for the rain | walk through a downpour | I don't want to get wet | go out in the drizzle"
- things: [a canopy, a bus shelter, a tree]
  needs: "shelter from the rain | somewhere out of the sun | get some shade | wait out the storm | get under cover | I'm getting sunburnt"
- things: [a first aid kit, a first aid room]
  needs: "I cut my finger | I'm bleeding | bandage a wound | I've burnt my hand | treat a graze | someone is hurt | I twisted my ankle | something for a blister"
- things: [a medicine cabinet, a pharmacy, a first aid kit]
  needs: "something for a headache | get painkillers | pick up my prescription | my hay fever is bad | keep my pills | I have a sore throat | my head is pounding"
- things: [a defibrillator]
  needs: "someone's heart has stopped | treat a cardiac arrest | he collapsed and has no pulse | restart a heart | she isn't breathing | shock a patient"
- things: [a nurses' station, a nurse, a doctor]
  needs: "get medical help | I feel very unwell | have my blood pressure taken | my drip has run out | I have chest pain | ask about a patient"
- things: [an eyewash station, a safety shower, a sink]
  needs: "I've got chemicals in my eye | rinse my eyes | I splashed acid on myself | flush out grit | wash off a solvent | my eyes are stinging"
- things: [a fire extinguisher, a fire blanket, a fire hose]
  needs: "put out a fire | something is burning | the pan is in flames | fight a blaze | smother the flames | my bin has caught fire"
- things: [a fire alarm call point]
  needs: "raise the alarm | warn everyone about a fire | start an evacuation | report smoke | alert the whole building | set off the sirens"
- things: [an emergency exit, an exit sign, a staircase]
  needs: "escape | evacuate | get out in an emergency | flee the fire | get to safety | an escape route"
- things: [a hard hat, a safety vest, a pair of safety goggles]
  needs: "protect my head | something to wear on site | be visible to the forklifts | shield my eyes | get protective gear | kit up for the factory floor"
- things: [a box of gloves, a box of face masks]
  needs: "protect my hands | cover my mouth and nose | handle something dirty | avoid spreading my cough | keep the dust out of my lungs | gown up for a visit"
- things: [an exit door, a main entrance]
  needs: "get outside | leave the building | a way out | go home | get out of this building | reach the street"
- things: [an elevator, a staircase, an escalator]
  needs: "go upstairs | get to the next floor | go down a level | reach the top floor | get to the basement | go to the ground floor"
- things: [an elevator, a ramp]
  needs: "get up there in a wheelchair | avoid the stairs | a step-free route | take a pram upstairs | I can't manage steps | move a trolley between floors"
- things: [a wheelchair, a walking frame]
  needs: "I can't walk any further | move a patient | something to help me walk | push my father around | I'm unsteady on my feet | get around with a broken leg"
- things: [a reception desk, an information desk]
  needs: "sign in | ask someone for help | get a visitor pass | check in | hand in something I found | make a complaint | register my arrival"
- things: [a floor map, a signpost, an information desk]
  needs: "I'm lost | get my bearings | see the layout of the building | work out where I am | look at a plan of the campus | find my way around"
- things: [a checkout counter, a self-service till]
  needs: "pay | buy these | settle the bill | get a refund | pay for my shopping | get a receipt"
- things: [an ATM]
  needs: "get cash | withdraw money | check my balance | I'm out of banknotes | deposit a cheque | take out twenty pounds"
- things: [a ticket machine, a parking meter]
  needs: "pay for parking | buy a ticket | top up my travel card | validate my parking | pay my fare | get a day pass"
- things: [a parking lot, a garage]
  needs: "park my car | leave the van | somewhere to park | get back to my vehicle | keep the car overnight | park a motorbike"
- things: [a bike rack, a bike shed]
  needs: "park my bike | lock my bicycle | leave my scooter | chain up my cycle | somewhere safe for a bike | store a tandem"
- things: [a bicycle pump, a bike repair stand]
  needs: "I've got a flat tyre | pump up my tires | inflate a football | fix my bike | my chain came off | put air in a wheel"
- things: [a bus stop, a taxi rank]
  needs: "catch a bus | get into town | get a ride | take public transport | get to the airport | hail a cab"
- things: [a shopping cart, a shopping basket, a bag]
  needs: "something to carry all this in | hold my shopping | I have too many items to hold | collect my groceries | take these things home | carry my purchases"
- things: [a hand truck, a trolley, a pallet jack]
  needs: "this box is too heavy for me | move something heavy | wheel these crates | shift a pallet | haul equipment | transport a fridge"
- things: [a stepladder, a step stool]
  needs: "I can't reach the top shelf | something to stand on | change a light bulb | get up to the ceiling | reach something high | climb into the loft"
- things: [a toolbox, a screwdriver, a wrench]
  needs: "tighten this screw | fix something | assemble a cabinet | undo a bolt | my chair is wobbly | do some repairs | put the tools back"
- things: [a hammer, a power drill, a toolbox]
  needs: "hang a picture | knock in a nail | make a hole in the wall | put up a shelf | pull out a tack | mount a bracket"
- things: [a workbench, a workshop]
  needs: "do some woodwork | solder a wire | clamp something | build a prototype | saw a plank | tinker with a motor"
- things: [a mop, a roll of paper towels, a cleaning cart]
  needs: "I spilled my drink | something to wipe this up with | clean up a puddle | wash the floor | soak up a mess | I knocked over the milk"
- things: [a broom, a dustpan, a vacuum cleaner]
  needs: "something to sweep with | I broke a glass | clear up crumbs | clean the carpet | get rid of the dust | pick up pet hair | hoover the rug | clean the floor | tidy up a dusty rug"
- things: [a sponge, a spray bottle, a cleaning cloth]
  needs: "wipe the table | scrub a stain | clean the windows | disinfect a surface | polish the counter | get the grease off"
- things: [a doormat]
  needs: "wipe my feet | my shoes are muddy | scrape my boots | avoid tracking dirt in | knock the snow off my soles | dry my shoes at the door"
- things: [a plunger, a toilet brush]
  needs: "unblock the toilet | the drain is clogged | clear a blocked sink | scrub the bowl | the water won't go down | shift a blockage"
- things: [a washing machine, a laundry room]
  needs: "wash my clothes | do the laundry | my shirt is stained | I have no clean socks | wash the sheets | put a load on"
- things: [a laundry basket, a washing machine]
  needs: "put my dirty clothes | drop used towels | put the laundry | leave soiled linen | toss my sweaty kit | collect things for the wash"
- things: [a tumble dryer, a drying rack, a radiator]
  needs: "dry my clothes | my clothes are soaked | hang out the washing | dry wet shoes | air a damp jumper | my socks are wet | get my laundry dry | dry a wet coat"
- things: [an iron, an ironing board]
  needs: "iron a shirt | my trousers are creased | get the wrinkles out | press a suit | smooth a tablecloth | my blouse is crumpled"
- things: [a sewing kit, a sewing machine]
  needs: "sew on a button | mend a tear | hem my trousers | my seam has split | patch my jeans | stitch something"
- things: [a watering can, a garden hose]
  needs: "water the plants | my fern is drying out | sprinkle the lawn | wash the car | hose down the patio | give the seedlings a drink"
- things: [a television]
  needs: "watch the match | watch a film | catch the news | see my show | I'm bored | put on cartoons | something to watch | watch a series | something to keep me entertained | stream a movie"
- things: [a table tennis table, a pool table, a games console, a board game]
  needs: "play a game | have some fun | something to do on my break | challenge a colleague | kill some time | entertain my guests"
- things: [a playground, a play area, a toy box]
  needs: "let the kids play | keep my toddler busy | my children are restless | something for a child to do | let them burn off energy | somewhere to play"
- things: [a loudspeaker, a radio, a pair of headphones]
  needs: "listen to music | play a podcast | put some tunes on | hear the radio | get sound for the party | drown out the noise"
- things: [a piano, a guitar]
  needs: "make music | practise my scales | play a tune | accompany a singer | rehearse a song | something to strum"
- things: [a gym, a treadmill, an exercise mat]
  needs: "work out | get some exercise | lift weights | go for a run indoors | do yoga | stretch my muscles | keep fit"
- things: [a garden, a courtyard, a park bench]
  needs: "sit in the sun | go for a stroll | see some greenery | have a picnic | walk the dog | take a break outdoors"
- things: [a smoking area, an ashtray]
  needs: "smoke | have a cigarette | vape | stub this out | take a smoke break | light up"
- things: [a pet bowl, a bag of pet food]
  needs: "feed the cat | my dog is thirsty | give the puppy dinner | put down some kibble | the pets are hungry | leave water for the dog"
- things: [a book return box, a library desk]
  needs: "return a book | my loan is overdue | check out a textbook | renew my library books | hand back a borrowed DVD | collect a reserved title"
- things: [a doorstop]
  needs: "prop the door open | stop the door slamming | keep the door from closing | wedge a door | hold the entrance open while I unload | the door keeps swinging shut on me"
- things: [an office, a study, a desk]
  needs: "a room to work in | a room to study in | work from home | somewhere to concentrate on my job | a place to do office work | set up a workspace"
- things: [a whiteboard eraser, a cleaning cloth]
  needs: "clean the whiteboard | rub out the marker | erase the board | wipe off a diagram | clear the chalk | something to erase with"
- things: [a wet floor sign, a traffic cone]
  needs: "warn people about a slippery floor | mark a spill | stop people slipping | cordon off a hazard | keep people away from a hole | show that I've just mopped"
- things: [a remote control]
  needs: "change the channel | turn on the TV | turn the volume down | switch the projector on | pause the film | mute the television"
- things: [a wall switch, a pull cord]
  needs: "speed up the fan | turn the ceiling fan off | start the extractor | slow the fan down | switch on the ventilation | change the fan setting"
- things: [a cool box, an ice bucket]
  needs: "keep drinks cool outdoors | take cold food to the beach | carry ice | chill cans at a barbecue | keep a picnic fresh | transport something frozen"
- things: [a cookbook]
  needs: "get ideas for dinner | look up how to make a dish | learn to cook | follow a recipe | plan a menu | find baking instructions"
- things: [a range hood, a window]
  needs: "clear cooking smoke | get rid of kitchen smells | let the steam out | vent the fumes | the kitchen is smoky | get the smell of frying out"
- things: [a salt shaker, a spice rack, a sauce bottle]
  needs: "season my food | my meal is bland | add some flavour | spice up the stew | something to put on my chips | make this taste better"
- things: [a grab bar, a handrail]
  needs: "steady myself | something to hold on to | keep my balance on the steps | pull myself up from the toilet | get out of the bath safely | transfer from a wheelchair"
- things: [a paper trimmer, a pair of scissors]
  needs: "trim a printout | cut pages to size | crop a photo neatly | cut a straight edge on card | take the margins off | slice a stack of flyers"
- things: [a bottle of dish soap, a sponge]
  needs: "something to wash dishes with | degrease a pan | scrub the plates | something to clean cutlery | get burnt food off a pot | make soapy water"
- things: [a shower caddy, a bathroom shelf]
  needs: "put my shampoo | keep the soap handy | store toiletries | set down my razor | somewhere for shower gel | keep the conditioner"
- things: [a bathrobe, a towel]
  needs: "something to wear after a bath | cover up after showering | wrap myself up when wet | something to put on after a swim | lounge about after washing | something to wrap round me"
- things: [a pair of slippers, a pair of socks]
  needs: "keep my feet warm | my toes are cold | something for bare feet | something to wear indoors on my feet | walk on cold tiles | get my feet cosy"
- things: [a pair of shoes, a pair of boots]
  needs: "something to put on my feet outside | get shod for a walk | footwear for going out | walk through mud | something to hike in | protect my feet"
- things: [a pet bed, a dog crate]
  needs: "leave my dog | somewhere for the cat to sleep | settle the puppy | keep my pet while I'm out | let the dog rest | put the kitten down for the night"
- things: [a pull-up bar, a set of dumbbells]
  needs: "do chin-ups | train my arms | build muscle | do strength training | work on my biceps | exercise my upper body"
- things: [an exercise bike, a treadmill]
  needs: "do some cardio | burn calories | pedal indoors | get my heart rate up | warm up before training | get my steps in"
- things: [a loft hatch, a loft ladder]
  needs: "get into the attic | reach the roof space | go up to the loft | check the rafters | fetch something from the attic | inspect the insulation"
- things: [a patio table, a balcony, a garden chair]
  needs: "have breakfast outside | dine outdoors | take my tea in the open air | eat al fresco | host a summer supper | sit outside with a drink"
- things: [a barbecue grill]
  needs: "grill burgers | cook outdoors | have a cookout | char some corn | barbecue sausages | cook over charcoal"
- things: [a kitchen island, a bar stool]
  needs: "eat away from the dining table | perch with a snack | have a quick breakfast | sit near the cook | eat at the counter | sit up high"
- things: [a webcam, a conference phone]
  needs: "start a video conference | dial in remote colleagues | be seen on a call | set up a hybrid meeting | let the remote team hear us | stream the meeting"
- things: [a box of crayons, a sketchbook, a marker]
  needs: "draw a picture | do some colouring | sketch a portrait | something to draw with | make some art | illustrate a card"
- things: [a hole punch]
  needs: "punch holes in paper | get pages ready for a binder | perforate a sheet | make holes for filing | put a hole in a tag | prepare handouts for a folder"
- things: [a calendar]
  needs: "check the date | see what day it is | look at the month ahead | mark a birthday | count the days to a deadline | see which weekday the tenth is"
