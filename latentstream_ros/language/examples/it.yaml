fills:
  a: >-
    una scala | un secchio rosso | una bicicletta | un uomo con il cappello | un gatto |
    una mela
  the: "la porta | il carrello | la macchina | la palla | la tazza sul tavolo | il cavallo"
shapes:
  a: "un * | una *"
  the: "il * | la *"
times:
  within: "negli ultimi cinque minuti | nell'ultima ora | negli ultimi 30 secondi"
  ago: "cinque minuti fa | circa 30 secondi fa"
questions:
  now: "Cosa vedi adesso? | Di che colore è {the}? | Che cosa c'è davanti a te?"
  now polar: "{the} è aperta?"
  present polar: "Vedi {a}? | C'è {a} in questo momento?"
  past: "Di che colore era {the}? | Cosa c'era accanto a {the}?"
  seen polar: "Hai visto {a} {t}? | C'era {a} {t}?"
  when last: "Quando hai visto {the} l'ultima volta?"
  when first: "Quando hai visto {the} per la prima volta?"
  where last: "Dove hai visto {the}? | Dov'era {the}?"
  order first: "Cosa hai visto prima, {a} o {a}?"
  order last: "Cosa hai visto dopo, {a} o {a}? | Cosa hai visto per ultimo, {the} o {the}?"
  order polar first: "Hai visto {the} prima di {the}?"
  order polar last: "Hai visto {the} dopo {the}?"
  summary: "Cosa è successo {t}? | Cosa hai visto {t}?"
  change: "Cosa è cambiato?"
  change gone: "Che cosa manca?"
  change added: "Cosa è stato aggiunto?"
  change polar: "È cambiato qualcosa?"
replies:
  "yes": "sì"
  "no": "niente | no, mai"
  before: "prima"
  after: "dopo"
  other: "rosso | nero"
