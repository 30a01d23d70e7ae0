# Model-written phrases that stand for [t] and [T] in the examples, by language and by sense.
# `|` separates the phrases, and # is any of `lengths`. Some of `calendar` name no time that can be
# worked out: the reader should still find them.
en:
  lengths: >-
    five minutes | ten minutes | two minutes | three minutes | fifteen minutes | twenty minutes |
    twenty-five minutes | forty five minutes | seventy five minutes | ninety minutes | 2 minutes |
    5 minutes | 7 minutes | 12 minutes | 30 minutes | 120 minutes | 1 minute | 15 min | 40 mins |
    10min | 3 mins | 2.5 minutes | ten seconds | thirty seconds | forty seconds |
    fifty-five seconds | a hundred seconds | 5 seconds | 20 seconds | 30 seconds | 60 seconds |
    300 seconds | 90 sec | 8 secs | 45 s | 30s | one hour | two hours | three hours | six hours |
    twelve hours | 4 hours | 24 hours | 48 hrs | 1.5 hours | 2h | 1 hr | two days | 3 days |
    ten days | two weeks | an hour | a minute | half an hour | an hour and a half |
    two and a half minutes | a quarter of an hour | a couple of minutes | a few seconds |
    1 hour 20 minutes
  within: >-
    in the last # | in the past # | during the last # | during the past # | over the last # |
    over the past # | within the last # | within the past # | in the previous # |
    in the preceding # | in the most recent # | in the final # | for the last # | in these last # |
    in the last # or so | in last # | the past # | last # | within # | since # ago |
    less than # ago | no more than # ago | under # ago | at most # ago | in the last minute |
    in the past hour | within the last hour | in the last half hour | over the last few minutes |
    in the past couple of hours | in the last day | within the hour | in the last half minute
  ago: >-
    # ago | about # ago | around # ago | roughly # ago | approximately # ago | exactly # ago |
    some # ago | maybe # ago | like # ago | # or so ago | # back | about # back | # earlier |
    # before now | a minute ago | an hour or so ago | a day ago | a week ago
  older: >-
    more than # ago | over # ago | at least # ago | longer than # ago | earlier than # ago |
    before the last # | prior to the past # | # ago or more | # ago or earlier | more than # back |
    well over # ago
  opening: >-
    in the first # | during the first # | within the first # | in your first # |
    in the opening # of the run | in the first # of the recording |
    during the first # of your patrol | in the initial # | in the first minute |
    during your first hour
  calendar: >-
    today | earlier today | so far today | this morning | early this morning | this afternoon |
    this evening | tonight | overnight | during the night | in the morning | in the afternoon |
    yesterday | yesterday morning | yesterday afternoon | yesterday evening | late yesterday |
    last night | late last night | the day before yesterday | the night before last |
    since yesterday | since this morning | since last night | before today | on Monday |
    on Tuesday | on Wednesday | on Thursday | on Friday | on Saturday | on Sunday | last Tuesday |
    last Friday | this past Saturday | on Monday morning | on Wednesday afternoon |
    Thursday evening | on Friday night | since Monday | before Thursday |
    between Monday and Wednesday | from Tuesday to Friday | on 3 March | on March 3rd |
    on the 14th | on the 21st of June | on January 12 | on 9 Oct | on the first of May |
    on 28 November 2026 | on 2027-03-09 | on 12/04 | on 05.08.2026 | since 1 April |
    before September 15 | in February | in July | back in December | in August 2026 |
    since January | in 2026 | last week | this week | earlier this week | since last week |
    the week before last | this month | last month | this year | last year | at the weekend |
    over the weekend | last weekend | at noon | around noon | at midday | before noon |
    at midnight | after midnight | since midnight | at 3 pm | at 7am | at 14:05 | at 10:45 a.m. |
    at 9.15 | at 1600 hours | at six | at five o'clock | at half past two | at quarter to nine |
    at eleven thirty | around ten o'clock | around 4 | at about 6:20 pm | since 9:30 | since 8 |
    since seven this morning | before 8 am | before 17:00 | after 6 pm | after nine | until 11 am |
    between 2 and 4 pm | between 09:00 and 10:30 | between one and three |
    between midnight and 5 am | from 10 to 11 | from 8am until noon | yesterday at 5 pm |
    at 3 o'clock yesterday | today before 10 | on Monday at 9 | last night after 11 |
    on Friday between 1 and 2 | at 2 in the morning | around 8 last night | since lunch |
    at lunchtime | before breakfast | after dinner | during the coffee break | at dawn |
    around sunset | after dark | during the night shift | on the morning shift |
    since the shift change | after closing time | before opening | during office hours |
    after hours | during the meeting | during the fire drill | over Christmas | on New Year's Eve |
    at Easter | during the holidays | last summer
de:
  lengths: >-
    fünf Minuten | zehn Minuten | 30 Sekunden | zwanzig Sekunden | zwei Stunden | 15 Min |
    anderthalb Stunden | drei Tagen
  within: >-
    in den letzten # | innerhalb der letzten # | während der vergangenen # | vor weniger als # |
    in der letzten Stunde | in der vergangenen Minute
  ago: >-
    vor # | vor etwa # | vor ungefähr # | vor einer Stunde | vor einer Minute
  older: >-
    vor mehr als # | vor über # | vor mindestens #
  opening: >-
    in den ersten # | während der ersten # | in der ersten Minute
  calendar: >-
    heute | gestern | heute Morgen | gestern Abend | am Montag | seit 9 Uhr
fr:
  lengths: >-
    cinq minutes | dix minutes | 30 secondes | vingt secondes | deux heures | 15 min | une heure |
    trois jours
  within: >-
    depuis # | il y a moins de # | au cours des cinq dernières minutes | dans la dernière heure |
    ces 30 dernières secondes | pendant les 10 dernières minutes
  ago: >-
    il y a # | il y a environ # | il y a à peu près # | il y a une demi-heure
  older: >-
    il y a plus de # | il y a au moins # | il y a plus d'une heure
  opening: >-
    dans les cinq premières minutes | pendant les 30 premières secondes | durant la première heure
  calendar: >-
    aujourd'hui | hier | ce matin | hier soir | lundi dernier | depuis 9 h
es:
  lengths: >-
    cinco minutos | diez minutos | 30 segundos | veinte segundos | dos minutos | 15 min |
    noventa segundos | tres días
  within: >-
    en los últimos # | durante los últimos # | hace menos de # | en la última hora |
    en el último minuto | en las últimas dos horas
  ago: >-
    hace # | hace unos # | hace aproximadamente # | hace una hora | hace media hora
  older: >-
    hace más de # | hace al menos # | hace más de una hora
  opening: >-
    en los primeros # | durante los primeros # | en el primer minuto
  calendar: >-
    hoy | ayer | esta mañana | anoche | el lunes | desde las 9
it:
  lengths: >-
    cinque minuti | dieci minuti | 30 secondi | venti secondi | due minuti | 15 min |
    novanta secondi | tre giorni
  within: >-
    negli ultimi # | durante gli ultimi # | meno di # fa | nell'ultima ora | nelle ultime due ore
  ago: >-
    # fa | circa # fa | un'ora fa | mezz'ora fa
  older: >-
    più di # fa | oltre # fa | almeno # fa
  opening: >-
    nei primi # | durante i primi # | nel primo minuto
  calendar: >-
    oggi | ieri | stamattina | ieri sera | lunedì scorso | dalle 9
pt:
  lengths: >-
    cinco minutos | dez minutos | 30 segundos | vinte segundos | dois minutos | 15 min |
    noventa segundos | três dias
  within: >-
    nos últimos # | durante os últimos # | há menos de # | na última hora | no último minuto
  ago: >-
    há # | # atrás | há cerca de # | há uma hora
  older: >-
    há mais de # | há pelo menos # | mais de # atrás
  opening: >-
    nos primeiros # | durante os primeiros # | no primeiro minuto
  calendar: >-
    hoje | ontem | hoje de manhã | ontem à noite | na segunda-feira | desde as 9h
ru:
  lengths: >-
    пять минут | десять минут | 30 секунд | двадцать секунд | два часа | 15 мин | полчаса | три дня
  within: >-
    за последние # | в последние # | за прошедшие # | за последний час | за последнюю минуту
  ago: >-
    # назад | примерно # назад | около 30 секунд назад | час назад
  older: >-
    более чем # назад | как минимум # назад | больше часа назад
  opening: >-
    в первые # | за первые # | в первую минуту
  calendar: >-
    сегодня | вчера | сегодня утром | вчера вечером | в понедельник | с 9 утра
zh:
  lengths: >-
    五分钟 | 十分钟 | 30秒 | 二十秒 | 一小时 | 两个小时 | 半小时 | 3天
  within: >-
    最近# | 在过去#里 | 过去#内 | 最后#里 | 这#内
  ago: >-
    #前 | 大约#前 | #以前 | 差不多#之前
  older: >-
    超过#以前 | 至少#前 | 一个多小时前
  opening: >-
    最初#里 | 在开头的#内 | 刚开始的#里
  calendar: >-
    今天 | 昨天 | 今天早上 | 昨天晚上 | 星期一 | 下午三点左右
ja:
  lengths: >-
    5分 | 10分 | 三分 | 30秒 | 20秒 | 1時間 | 二時間 | 3日
  within: >-
    この#で | 過去#で | 直近#で | #以内に | この5分間に | 最後の1分間に
  ago: >-
    #前に | #ほど前に | 約#前に | #くらい前に
  older: >-
    #以上前に | #よりも前に | 少なくとも#前に
  opening: >-
    最初の#で | 開始から#の間に | はじめの#に
  calendar: >-
    今日 | 昨日 | 今朝 | 昨日の夜 | 月曜日に | 午後3時ごろ
ko:
  lengths: >-
    5분 | 10분 | 오 분 | 30초 | 20초 | 1시간 | 두 시간 | 3일
  within: >-
    지난 # 동안 | 최근 # 안에 | 마지막 # 동안 | # 이내에
  ago: >-
    # 전에 | 약 # 전에 | #쯤 전에
  older: >-
    # 이상 전에 | #보다 더 전에 | 적어도 # 전에
  opening: >-
    처음 # 동안 | 첫 # 안에 | 시작하고 # 동안
  calendar: >-
    오늘 | 어제 | 오늘 아침에 | 어젯밤에 | 월요일에 | 오후 3시쯤
