fills:
  a: "はしご | 赤いバケツ | 自転車 | 帽子をかぶった男性 | 猫 | 床の荷物 | りんご | 船 | ゾウ"
  the: "ドア | カート | 車 | 訪問者の上着 | ボール | 机の上のカップ | 馬 | 花 | 鍵"
  noun: "動物 | 果物 | 道具"
  nouns: "人 | 椅子 | 箱"
  place: "テーブル | 床 | 芝生 | 棚"
times:
  within: "この5分間に | 過去1時間で | 直近30秒で | 最後の1分間に"
  ago: "5分前に | 30秒ほど前に | 1時間前に"
questions:
  now: >-
    今何が見えますか？ | 目の前に何がありますか？ | {the}は何色ですか？ | {place}の上に何がある？ | {nouns}はいくつありますか？ |
    今映っている{noun}は何ですか？ | ここはどこですか？
  now polar: "{the}は開いていますか？"
  present polar: "今{a}が見えますか？ | 目の前に{a}はありますか？ | {the}はまだありますか？"
  past: >-
    {the}は何色でしたか？ | さっき{place}の上に何がありましたか？ | {nouns}はいくつありましたか？ | {t}どんな{noun}を見ましたか？ |
    さっき見た{the}は何色だった？
  past first: "最初に見た{the}は何色でしたか？"
  past last: "最後に見た{the}は何色でしたか？"
  past polar: "{the}は開いていましたか？"
  seen polar: "{t}{a}を見ましたか？ | {a}を見たことがありますか？ | {t}{a}はありましたか？ | これまでに{a}を見かけた？"
  when last: "最後に{the}を見たのはいつですか？ | {the}をいつ見ましたか？"
  when first: "初めて{the}を見たのはいつですか？ | 最初に{the}が現れたのはいつ？"
  where last: "最後に{the}を見たのはどこですか？ | {the}はどこにありましたか？"
  where first: "最初に{the}を見たのはどこですか？"
  order first: "{a}と{a}、どちらを先に見ましたか？ | 先に現れたのは{the}と{the}のどっち？"
  order last: "{a}と{a}、どちらを後に見ましたか？ | 後で現れたのは{the}と{the}のどっち？"
  order polar first: "{the}は{the}より前に現れましたか？"
  order polar last: "{the}は{the}より後に現れましたか？"
  summary: "{t}何がありましたか？ | {t}何を見ましたか？"
  change: "何が変わりましたか？"
  change gone: "{place}から何がなくなりましたか？"
  change added: "何が増えましたか？"
  change moved: "何が動きましたか？"
  change polar: "何か変わりましたか？ | {place}の上で何か動きましたか？ | 前と比べて変化はありますか？"
  change polar same: "前と同じですか？"
replies:
  "yes": "はい | 見ました | あります"
  "no": "いいえ | 見ていません | ありません | 何もない"
  before: "前"
  after: "後"
  other: "赤 | 二つ | 青"
