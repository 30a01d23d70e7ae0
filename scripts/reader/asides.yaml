# Model-written words that may come before (`openers`) or after (`closers`) any question without
# changing it, separated by `|`. `remarks` are side sentences that may stand on either side: they
# mention other things and times, but do not ask, state a need or narrow the question.
en:
  openers: >-
    Hey robot, | Robot, | Hi! | Hello, | Hi there, | hey | Good morning. | Good evening, |
    Morning! | Hey buddy, | yo | OK, | okay so | So | Right, | Alright, | Well, | Um, | uh | er, |
    Hmm, | Oh, | oh and | And | Also, | Actually, | Anyway, | By the way, | btw | quick question: |
    One more thing: | Next question: | Last question: | Just checking, | Just wondering, |
    Out of curiosity, | I'm curious. | sorry to bother you, | Sorry, | Excuse me, | Pardon me, |
    please | If you don't mind, | Before I forget, | Wait, | Listen, | Thanks. | No rush, but
  closers: >-
    please | pls | thanks | Thank you. | thx | Thanks a lot! | Thanks in advance. | cheers | robot |
    mate | buddy | Answer briefly. | Keep it short. | Be honest. | if you can | if you don't mind |
    if possible | Just curious. | No rush. | Much appreciated. | Sorry to ask.
  remarks: >-
    I only got here five minutes ago. | My sister doesn't like cats. | Security here. |
    This is Dana from facilities. | I'm new here. | It's my first day. | My shift ends at six. |
    I was off sick yesterday. | The boss is asking. | I'm writing up the report. |
    We have an inspection on Friday. | I can't see the monitor from my desk. |
    I'm not in the building today. | Nobody tells me anything. | I never remember these things. |
    My neighbour has two dogs. | I heard a bang earlier. | The music next door is really loud. |
    The alarm kept me up all night. | That beeping has finally stopped. |
    It smelled of paint this morning. | My train was twenty minutes late. |
    The traffic was terrible. | It rained all weekend. | I've just had lunch. |
    I was in a meeting until three. | We moved in last month. |
    The cleaners don't come on Sundays. | My colleague and I have a bet. | Tom wasn't sure. |
    The manager didn't say. | It's not a big deal. | Nothing to worry about. | This isn't a test. |
    You're not in trouble. | I'm allergic to peanuts. | My son loves trucks. |
    My daughter wants a robot like you. | Grandma is visiting tomorrow. |
    I used to drive a forklift. | I sold my bike last year. |
    We never had a camera at the old office. | The last robot was useless. |
    You did well yesterday. | I'm calling from the car. | I'm on the bus at the moment. |
    I'm leaving in ten minutes. | I'll be back in an hour. | The audit starts next week. |
    I've been on holiday since Monday. | I haven't slept much. | It's been a long day. |
    The insurance company keeps emailing me. | I'm filling in a form. | It's for the logbook. |
    Night shift speaking. | Reception here. | My husband says hello. |
    My wife thinks I worry too much. | The kids are at school. | Our cat hates the vacuum cleaner. |
    I don't trust the old sensors. | The radio said there would be snow. |
    Someone was shouting on the phone to me. | The plumber cancelled twice. |
    We painted the hall two weeks ago. | There's no hurry at all. |
    I asked the guard and he had no idea. | My brother bought a red van. |
    The football was on last night.
de:
  openers: >-
    Hallo Roboter, | Kurze Frage: | Entschuldigung, | Also,
  closers: >-
    bitte | Danke.
fr:
  openers: >-
    Bonjour, | Petite question : | Excuse-moi, | Alors,
  closers: >-
    s'il te plaît | Merci.
es:
  openers: >-
    Hola, robot, | Una pregunta: | Perdona, | Oye,
  closers: >-
    por favor | Gracias.
it:
  openers: >-
    Ciao robot, | Una domanda: | Scusa, | Allora,
  closers: >-
    per favore | Grazie.
pt:
  openers: >-
    Olá, robô, | Uma pergunta rápida: | Com licença, | Então,
  closers: >-
    por favor | Obrigado.
ru:
  openers: >-
    Привет, робот, | Короткий вопрос: | Извини, | Слушай,
  closers: >-
    пожалуйста | Спасибо.
zh:
  openers: >-
    你好， | 请问， | 机器人， | 不好意思，
  closers: >-
    谢谢。 | 麻烦你了。
ja:
  openers: >-
    すみません、 | ねえロボット、 | ちょっと質問です。 | えっと、
  closers: >-
    お願いします。 | ありがとう。
ko:
  openers: >-
    안녕 로봇, | 저기요, | 질문 하나만요. | 실례지만
  closers: >-
    부탁해요. | 고마워요.
