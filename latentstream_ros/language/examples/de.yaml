fills:
  who: "jemand | irgendjemand"
  a: >-
    eine Leiter | einen roten Eimer | ein Fahrrad | einen Mann mit Hut | eine Katze |
    ein Paket auf dem Boden | einen Apfel | Werkzeug | ein Schiff
  the: >-
    die Tür | der Wagen | das Auto | die Jacke des Besuchers | der Ball |
    die Tasse auf dem Tisch | das Pferd | der Schlüssel | die Blume
  noun: "Tier | Fahrzeug | Obst | Werkzeug"
  nouns: "Leute | Stühle | Kisten | Äpfel"
  place: "dem Tisch | dem Boden | der Wiese | dem Regal"
shapes:
  a: "einen * | eine *"
  the: "der * | die *"
times:
  within: >-
    in den letzten fünf Minuten | in der letzten Stunde | während der letzten 30 Sekunden |
    in der vergangenen Minute
  ago: "vor fünf Minuten | vor etwa 30 Sekunden | vor einer Stunde"
asides:
  now: "gerade | jetzt | im Moment"
  present: "gerade | jetzt | im Moment"
  past: "vorhin | früher | unterwegs"
  seen: "vorhin | heute | bisher | irgendwo | unterwegs | schon mal"
questions:
  now: >-
    Was siehst du gerade? | Was ist vor dir? | Welche Farbe hat {the}? |
    Was liegt jetzt auf {place}? | Wie viele {nouns} sind zu sehen? |
    Welches {noun} ist im Bild? | Beschreibe die Szene | Wo bist du?
  now polar: "Ist {the} offen? | Ist {the} gerade rot?"
  present polar: >-
    Ist {who} da? | Ist {who} hier? |
    Siehst du {a}? | Ist {the} jetzt im Bild? | Gibt es hier {a}? | Ist {the} noch da?
  past: >-
    Welche Farbe hatte {the}? | Was lag vorhin auf {place}? | Wie viele {nouns} waren da? |
    Welches {noun} hast du {t} gesehen? | Was war neben {the}? | Wie sah {the} aus?
  past first: "Welche Farbe hatte {the} beim ersten Mal?"
  past last: "Welche Farbe hatte {the} zuletzt?"
  past polar: "War {the} offen?"
  seen polar: >-
    Hast du {t} {a} gesehen? | Hast du {a} gesehen? | Hast du {a} gesehen? |
    Hast du heute {a} gesehen? | Hast du vorher {a} bemerkt? |
    Hast du vorhin {a} entdeckt? | Ist dir irgendwo {a} aufgefallen? | Gab es {t} {a}? |
    Haben Sie schon einmal {a} bemerkt? | Kam {t} {the} vor?
  when last: >-
    Wann hast du {a} zuletzt gesehen? | Wie lange ist es her, dass {the} da war? |
    Wann war {the} das letzte Mal zu sehen?
  when first: "Wann hast du {a} zum ersten Mal gesehen? | Wann tauchte {the} zuerst auf?"
  lasting last: "Wie lange war {the} da? | Wie lange war {the} zu sehen?"
  often: "Wie oft hast du {a} gesehen? | Wie viele Male war {the} da?"
  where last: "Wo hast du {a} zuletzt gesehen? | Wo war {the}? | Wo ist {the}?"
  where first: "Wo war {the} zuerst?"
  order first: "Was hast du zuerst gesehen, {a} oder {a}? | Was kam früher, {the} oder {the}?"
  order last: "Was hast du zuletzt gesehen, {a} oder {a}? | Was kam später, {the} oder {the}?"
  order polar first: "Kam {the} vor {the}? | Hast du {a} vor {a} gesehen?"
  order polar last: "Kam {the} nach {the}? | Hast du {a} nach {a} gesehen?"
  summary: "Was ist {t} passiert? | Was hast du {t} gesehen? | Was davon war {T} zu sehen?"
  change: "Was hat sich verändert?"
  change visit: "Was ist anders als beim letzten Besuch?"
  change gone: "Was fehlt auf {place}? | Was ist verschwunden?"
  change added: "Was ist neu dazugekommen? | Was wurde hinzugefügt?"
  change moved: "Was wurde verschoben?"
  change polar: >-
    Hat sich etwas verändert? | Wurde auf {place} etwas bewegt? | Ist etwas anders als vorher?
  change polar same: "Ist alles wie vorher?"
replies:
  "yes": "ja | Ja, habe ich"
  "no": "nein | Nein, nie | nichts"
  before: "vorher | davor"
  after: "nachher | danach"
  other: "rot | blau | zwei | neun"
