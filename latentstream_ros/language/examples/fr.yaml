fills:
  a: >-
    une échelle | un seau rouge | un vélo | un homme avec un chapeau | un chat |
    un colis par terre | une pomme | des outils | un bateau
  the: >-
    la porte | le chariot | la voiture | la veste du visiteur | le ballon |
    la tasse sur la table | le cheval | l'oiseau | la fleur
  noun: "animal | véhicule | fruit | outil"
  nouns: "personnes | chaises | cartons | pommes"
  place: "la table | le sol | l'herbe | l'étagère"
shapes:
  a: "un * | une *"
  the: "le * | la *"
times:
  within: >-
    au cours des cinq dernières minutes | dans la dernière heure | ces 30 dernières secondes |
    pendant la dernière minute
  ago: "il y a cinq minutes | il y a environ 30 secondes | il y a une heure"
asides:
  now: "maintenant | en ce moment"
  present: "maintenant | en ce moment"
  past: "plus tôt | tout à l'heure"
  seen: "aujourd'hui | quelque part | jusqu'ici | tout à l'heure"
questions:
  now: >-
    Que vois-tu ? | Qu'y a-t-il devant toi en ce moment ? | De quelle couleur est {the} ? |
    Qu'est-ce qu'il y a sur {place} ? | Combien de {nouns} vois-tu ? |
    Quel {noun} est visible maintenant ? | Décris la scène | Où es-tu ?
  now polar: "Est-ce que {the} est ouverte ? | {the} est-il rouge ?"
  present polar: >-
    Vois-tu {a} ? | Y a-t-il {a} devant toi ? | Est-ce que {the} est encore là ? |
    Voyez-vous {a} en ce moment ?
  past: >-
    De quelle couleur était {the} ? | Qu'y avait-il sur {place} tout à l'heure ? |
    Combien de {nouns} y avait-il ? | Quel {noun} as-tu vu {t} ? | Que faisait {the} ?
  past first: "De quelle couleur était {the} la première fois ?"
  past last: "De quelle couleur était {the} la dernière fois ?"
  past polar: "Est-ce que {the} était ouverte ?"
  seen polar: >-
    As-tu vu {a} {t} ? | Avez-vous déjà croisé {a} ? | Y avait-il {a} {t} ? |
    Est-ce que tu as aperçu {a} {t} ?
  when last: >-
    Quand as-tu vu {the} pour la dernière fois ? |
    Il y a combien de temps que tu as vu {the} ? | Quand {the} est-il passé ?
  when first: "Quand as-tu vu {the} pour la première fois ?"
  lasting last: "Combien de temps as-tu vu {the} ?"
  often: "Combien de fois as-tu vu {the} ?"
  where last: >-
    Où as-tu vu {the} pour la dernière fois ? | Où était {the} ? | Où se trouve {the} ?
  where first: "Où était {the} la première fois ?"
  order first: >-
    Qu'as-tu vu en premier, {a} ou {a} ? | Lequel est apparu d'abord, {the} ou {the} ?
  order last: >-
    Qu'as-tu vu en dernier, {a} ou {a} ? | Lequel est apparu plus tard, {the} ou {the} ?
  order polar first: "As-tu vu {the} avant {the} ?"
  order polar last: "As-tu vu {the} après {the} ?"
  summary: "Que s'est-il passé {t} ? | Qu'as-tu vu {t} ? | Qu'est-ce qui est apparu {T} ?"
  change: "Qu'est-ce qui a changé ?"
  change visit: "Quoi de différent depuis ton dernier passage ?"
  change gone: "Qu'est-ce qui a disparu de {place} ? | Que manque-t-il ?"
  change added: "Qu'a-t-on ajouté ? | Qu'y a-t-il de nouveau ?"
  change moved: "Qu'est-ce qui a bougé ?"
  change polar: "Quelque chose a-t-il changé ? | Est-ce que quelque chose a bougé sur {place} ?"
  change polar same: "Tout est-il comme avant ?"
replies:
  "yes": "oui | Oui, je l'ai vu"
  "no": "non | Non, jamais | rien"
  before: "avant"
  after: "après"
  other: "rouge | noir | deux"
