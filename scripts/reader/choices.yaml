# What an option of a multiple-choice question means: model-written examples in all ten languages,
# separated by `|`. `now`, `within`, `ago` and `older` say when; `other` is to be taken as it stands.
"yes": >-
  yes | Yes. | y | yeah | yep | true | correct | affirmative | that's right | Yes, I have |
  yes I did | Yes, there is | Yes, it was | yes, it is | Yes, I saw one | I have | I did |
  I saw it | there is one | seen | present | yes, something changed | Yes, several times |
  yes, a while ago | definitely | ja | Ja, habe ich | stimmt | oui | Oui, je l'ai vu | vrai | sí |
  si | Sí, lo vi | verdadero | sì | Sì, l'ho visto | sim | Sim, eu vi | да | Да, видел | 是 | 是的 |
  有 | 见过 | 看到了 | 对 | はい | 見ました | あります | います | 네 | 예 | 봤어요 | 있어요
"no": >-
  no | No. | n | nope | false | incorrect | negative | No, I haven't | no I did not |
  No, there isn't | No, it wasn't | I have not | never | not seen | I never saw one |
  it never appeared | nothing | nobody | none | none of these | None of the above | neither |
  nothing changed | nothing has moved | no change | nothing is different | everything is the same |
  nein | Nein, nie | nichts | keins davon | non | Non, jamais | rien | rien n'a changé | No, nunca |
  nada | ninguno de estos | niente | no, mai | não | nada mudou | нет | ничего | никогда | 否 |
  不是 | 没有 | 没见过 | 没看到 | 不 | 没有变化 | いいえ | 見ていません | ありません | 何もない |
  아니요 | 아니오 | 못 봤어요 | 없어요
before: >-
  before | Before. | earlier | before it | first | it came before | it came first | beforehand |
  prior to it | sooner | earlier than that | before the van | vorher | davor | früher | avant |
  plus tôt | antes | prima | antes disso | раньше | до | 之前 | 更早 | 前 | 先に | 전에 | 먼저
after: >-
  after | After. | later | after it | afterwards | it came after | it came later | subsequently |
  following it | later than that | after the cart | nachher | danach | später | après | plus tard |
  después | más tarde | dopo | depois | позже | после | 之后 | 更晚 | 後 | 後で | 후에 | 나중에
added: >-
  something was added | a cup was added | added | the box appeared | there is a new chair |
  one more arrived | a bag has been put down | someone left a parcel | a bottle showed up |
  something new is there | there is an extra plate | a plant was placed on the desk | it appeared |
  etwas wurde hinzugefügt | eine Tasse ist dazugekommen | un objet a été ajouté |
  une chaise est apparue | se añadió una caja | apareció algo nuevo | è stato aggiunto un libro |
  um copo foi adicionado | появилась коробка | 多了一个杯子 | 新增了东西 | 箱が増えた |
  何かが追加された | 컵이 새로 생겼다
gone: >-
  something was removed | it is gone | removed | gone | the cup is gone | the box disappeared |
  a chair was taken away | the bag is missing | it vanished | the laptop is no longer there |
  someone took the bottle | there is one fewer | the van has left | etwas wurde entfernt |
  die Tasse ist weg | il a disparu | on a enlevé la chaise | falta una caja | ha desaparecido |
  il libro è sparito | o copo sumiu | коробка пропала | 少了一个杯子 | 它不见了 | 箱がなくなった |
  何かが消えた | 컵이 사라졌다
moved: >-
  it moved | moved | something was moved | the cup moved | the box was moved |
  it moved to the left | a chair has shifted right | they swapped places |
  the bag is in a different place | the lamp was pushed back | it changed position |
  the books were rearranged | the bin was relocated | etwas wurde verschoben |
  der Stuhl steht woanders | il a bougé | la tasse a été déplacée | se ha movido |
  la caja se movió a la derecha | il libro è stato spostato | o copo mudou de lugar |
  коробку передвинули | 杯子被移动了 | 它移到了左边 | 箱が動いた | 位置が変わった | 컵이 옮겨졌다
now: >-
  just now | Just now. | right now | now | a moment ago | moments ago | it is in view now |
  it's still here | this very moment | currently | only just | I can see it right now |
  gerade eben | jetzt | à l'instant | maintenant | ahora mismo | justo ahora | proprio adesso |
  agora mesmo | только что | сейчас | 刚刚 | 就是现在 | たった今 | 今 | 방금 | 지금
within: >-
  less than a minute ago | under 30 seconds ago | within the last five minutes | in the last hour |
  in the past 10 seconds | no more than two minutes ago | at most an hour ago |
  less than 10 min ago | within the past day | under a minute | less than half an hour ago |
  < 5 minutes ago | vor weniger als einer Minute | in den letzten zehn Minuten |
  il y a moins d'une minute | dans la dernière heure | hace menos de un minuto |
  en los últimos 30 segundos | meno di un minuto fa | há menos de cinco minutos |
  меньше минуты назад | за последний час | 不到一分钟前 | 五分钟以内 | 1分以内 | 過去10分以内 |
  1분 이내
ago: >-
  about 2 minutes ago | 30 seconds ago | five minutes ago | around an hour ago |
  roughly ten seconds ago | a minute ago | half an hour ago | approximately 45 s ago | 3 hours ago |
  two days ago | some 20 min back | a minute and a half ago | about 90 seconds ago |
  vor etwa zwei Minuten | vor einer Stunde | il y a environ deux minutes | il y a 30 secondes |
  hace unos dos minutos | hace una hora | circa cinque minuti fa | há cerca de dez minutos |
  примерно две минуты назад | час назад | 大约两分钟前 | 30秒前 | 約2分前 | 1時間ほど前 | 약 2분 전
older: >-
  over an hour ago | more than a minute ago | more than 5 minutes ago | at least ten minutes ago |
  longer than 30 seconds ago | over 2 min ago | more than half an hour ago |
  earlier than an hour ago | three hours ago or more | well over a day ago | > 10 minutes ago |
  vor mehr als einer Stunde | vor über fünf Minuten | il y a plus d'une heure |
  il y a au moins dix minutes | hace más de una hora | hace más de 30 segundos | più di un'ora fa |
  há mais de cinco minutos | больше часа назад | более пяти минут назад | 一个多小时前 |
  超过十分钟以前 | 1時間以上前 | 5分以上前 | 1시간 이상 전
other: >-
  red | dark green | blue | yellow | orange | purple | pink | brown | black | white | grey |
  light blue | silver | black and white | striped | 0 | 1 | 2 | 3 | 4 | 7 | 12 | 214 | zero | one |
  two | three | four | five | six | nine | ten | more than three | fewer than five | at least two |
  once | twice | three times | about 2 metres | less than a metre | over ten metres | open |
  closed | half open | on | off | switched off | locked | unlocked | full | empty | wet | dry |
  clean | broken | upright | upside down | sitting | standing | walking | asleep | parked | left |
  right | on the left | to the right | in the middle | straight ahead | behind me | above | below |
  wood | metal | plastic | glass | round | square | large | small | a ladder | a dog | the cat |
  a red bucket | the forklift | a cardboard box | a fire extinguisher | a woman in a blue coat |
  the man with the backpack | keys | a laptop | bicycle | an umbrella | bananas | a mug | the van |
  a wheelchair | two chairs | a potted plant | horse | a guitar | the delivery driver | a child |
  a hammer | in the kitchen | on the desk | under the table | next to the door | in a field |
  the loading bay | a corridor | outdoors | indoors | the car park | room 12 | on the top shelf |
  at the beach | by the window | sunny | raining | EXIT | wet floor | A man is reading a book. |
  Someone opened the door. | The dog is lying on the sofa. | It is made of wood. |
  Two people are talking. | She was carrying a tray. | The light is on. | It was green. | not sure |
  cannot tell | I don't know | both | all of them | a no entry sign | a no smoking sign |
  No parking | No. 5 | a moving truck | a moving walkway | the movers | a removal van | a note |
  a notebook | a nose | a notice board | a novel | noodles | north | noon | November | a nun |
  yeast | a yew tree | a yo-yo | aftershave | an afternoon snack | a first aid kit |
  the first floor | the second shelf | a newspaper | a new car | an adding machine |
  a missing person poster | a gong | an hour glass | the minute hand | a ten minute timer |
  a 24 hour sign | an old man | the older woman | a birthday present | false teeth | snow | rot |
  blau | zwei | neun | offen | geschlossen | links | eine Leiter | in der Küche | eine Jacke |
  rouge | noir | deux | ouverte | à droite | un vélo | sur la table | un nom | rojo | negro | dos |
  cerrada | a la izquierda | una silla | en el pasillo | una nota | rosso | nero | tre | aperta |
  un gatto | nove | vermelho | preto | quatro | uma escada | na cozinha | no chão | красный | два |
  открыта | слева | ведро | на столе | нож | дача | 红色 | 蓝色 | 两个 | 三只 | 一辆 | 五个 |
  在草地上 | 左边 | 前门 | 不锈钢 | 赤 | 青 | 二つ | 開いている | 右 | 自転車 | 机の上 | はしご |
  빨간색 | 두 개 | 왼쪽 | 고양이 | 부엌 | 네 개
