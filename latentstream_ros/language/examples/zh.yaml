fills:
  a: "梯子 | 一个红色的水桶 | 自行车 | 戴帽子的男人 | 一只猫 | 地上的包裹 | 苹果 | 船 | 大象 | 一辆卡车 | 吉他 | 熊猫 | 雨伞 | 消防栓 | 蝴蝶 | 一条鱼"
  the: "门 | 推车 | 那辆汽车 | 访客的外套 | 球 | 桌上的杯子 | 那匹马 | 花 | 钥匙"
  noun: "动物 | 水果 | 工具"
  nouns: "人 | 椅子 | 箱子 | 鸭子 | 橙子 | 气球"
  place: "桌子 | 地 | 草地 | 架子"
times:
  within: "最近五分钟 | 在过去一小时里 | 过去30秒内 | 最后一分钟里"
  ago: "五分钟前 | 大约30秒前 | 一小时以前"
questions:
  now: >-
    你现在看到什么？ | 你面前是什么？ | {the}是什么颜色？ | {place}上有什么？ | 现在有几个{nouns}？ | 画面里是什么{noun}？ |
    描述一下眼前的场景 | 你在哪里？
  now polar: "{the}开着吗？ | {the}现在是红色的吗？"
  present polar: "你现在能看到{a}吗？ | 前面有{a}吗？ | {the}还在吗？ | 现在画面里有没有{a}？"
  past: >-
    之前看到的{the}是什么颜色？ | 刚才{place}上有什么？ | 当时有几个{nouns}？ | 你{t}看到了什么{noun}？ | 你见过的{the}是什么颜色的？ |
    刚才{the}旁边是什么？
  past first: "第一次看到的{the}是什么颜色？"
  past last: "最后一次看到的{the}是什么颜色？"
  past polar: "刚才{the}是开着的吗？"
  seen polar: "你{t}见过{a}吗？ | 你见过{a}吗？ | 你{t}有没有看到过{a}？ | {t}出现过{a}吗？ | 你之前看到{a}了吗？"
  when last: "你最后一次看到{the}是什么时候？ | 你多久以前见过{a}？ | 上次看见{the}是多久之前？"
  when first: "你第一次看到{the}是什么时候？"
  where last: "你最后在哪里看到{the}？ | {the}在哪儿？ | 你是在什么地方见到{a}的？"
  where first: "你第一次是在哪里看到{the}的？"
  order first: "你先看到的是{a}还是{a}？ | {the}和{the}哪个先出现？"
  order last: "你后看到的是{a}还是{a}？ | {the}和{the}哪个更晚出现？"
  order polar first: "{the}是在{the}之前出现的吗？"
  order polar last: "{the}是在{the}之后出现的吗？"
  summary: "{t}发生了什么？ | 你{t}看到了什么？"
  change: "有什么变化？"
  change gone: "{place}上少了什么？ | 什么不见了？"
  change added: "多了什么东西？ | 新出现了什么？"
  change moved: "什么被移动了？"
  change polar: "有东西变了吗？ | {place}上有东西被移动过吗？ | 和之前相比有变化吗？"
  change polar same: "一切和之前一样吗？"
replies:
  "yes": "是 | 是的 | 有 | 见过 | 看到了 | 对"
  "no": "否 | 不是 | 没有 | 没见过 | 没看到 | 不"
  before: "之前"
  after: "之后"
  other: "红色 | 两个 | 蓝色 | 三只 | 一辆 | 五个 | 在草地上 | 左边"
