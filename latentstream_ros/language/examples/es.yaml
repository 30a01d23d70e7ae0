fills:
  a: >-
    una escalera | un cubo rojo | una bicicleta | un hombre con sombrero | un gato |
    un paquete en el suelo | una manzana | algún barco
  the: >-
    la puerta | el carro | el coche | la chaqueta del visitante | la pelota |
    la taza de la mesa | el caballo | la flor
  noun: "animal | vehículo | fruta | herramienta"
  nouns: "personas | sillas | cajas | manzanas"
  place: "la mesa | el suelo | la hierba | el estante"
shapes:
  a: "un * | una *"
  the: "el * | la *"
times:
  within: >-
    en los últimos cinco minutos | en la última hora | durante los últimos 30 segundos |
    en el último minuto
  ago: "hace cinco minutos | hace unos 30 segundos | hace una hora"
asides:
  now: "ahora | en este momento"
  present: "ahora | en este momento"
  past: "antes | hace un rato"
  seen: "hoy | hasta ahora | en algún sitio | antes"
questions:
  now: >-
    ¿Qué ves? | ¿Qué tienes delante ahora mismo? | ¿De qué color es {the}? |
    ¿Qué hay en {place}? | ¿Cuántas {nouns} hay? | ¿Qué {noun} se ve ahora? |
    Describe la escena | ¿Dónde estás?
  now polar: "¿Está abierta {the}? | ¿{the} es de color rojo?"
  present polar: "¿Ves {a}? | ¿Hay {a} delante de ti? | ¿Sigue ahí {the}? | ¿Se ve {a} ahora?"
  past: >-
    ¿De qué color era {the}? | ¿Qué había antes en {place}? | ¿Cuántas {nouns} había? |
    ¿Qué {noun} viste {t}? | ¿Qué hacía {the}?
  past first: "¿De qué color era {the} la primera vez?"
  past last: "¿De qué color era {the} la última vez?"
  past polar: "¿Estaba abierta {the}?"
  seen polar: >-
    ¿Has visto {a} {t}? | ¿Viste {a} en algún momento? | ¿Hubo {a} {t}? | ¿Apareció {a} {t}?
  when last: "¿Cuándo viste {the} por última vez? | ¿Hace cuánto viste {a}?"
  when first: "¿Cuándo viste {the} por primera vez?"
  lasting last: "¿Durante cuánto tiempo viste {the}?"
  often: "¿Cuántas veces viste {the}?"
  where last: "¿Dónde viste {the} por última vez? | ¿Dónde estaba {the}? | ¿Dónde está {the}?"
  where first: "¿Dónde viste {the} por primera vez?"
  order first: "¿Qué viste primero, {a} o {a}? | ¿Qué apareció antes, {the} o {the}?"
  order last: "¿Qué viste más tarde, {a} o {a}? | ¿Qué apareció después, {the} o {the}?"
  order polar first: "¿Viste {the} antes que {the}?"
  order polar last: "¿Viste {the} después de {the}?"
  summary: "¿Qué ha pasado {t}? | ¿Qué viste {t}? | ¿Qué has visto {t}?"
  change: "¿Qué ha cambiado?"
  change visit: "¿Qué ha cambiado desde tu última visita?"
  change gone: "¿Qué falta en {place}? | ¿Qué ha desaparecido?"
  change added: "¿Qué se ha añadido? | ¿Qué hay de nuevo aquí?"
  change moved: "¿Qué se ha movido?"
  change polar: "¿Ha cambiado algo? | ¿Se ha movido algo en {place}?"
  change polar same: "¿Sigue todo igual?"
replies:
  "yes": "sí | Sí, lo vi | si"
  "no": "No, nunca | nada"
  before: "antes"
  after: "después"
  other: "rojo | negro | dos"
