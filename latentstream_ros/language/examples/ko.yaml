fills:
  a: "사다리 | 빨간 양동이 | 자전거 | 모자를 쓴 남자 | 고양이 | 사과"
  the: "문 | 카트 | 자동차 | 공 | 탁자 위의 컵 | 말"
times:
  within: "지난 5분 동안 | 최근 1시간 안에 | 마지막 30초 동안"
  ago: "5분 전에 | 약 30초 전에"
questions:
  now: "지금 무엇이 보이나요? | {the}은 무슨 색인가요? | 앞에 뭐가 있어?"
  now polar: "{the}이 열려 있나요?"
  present polar: "지금 {a}가 보이나요? | 앞에 {a}가 있나요?"
  past: "{the}은 무슨 색이었나요? | 아까 본 {the}는 무슨 색이었어?"
  seen polar: "{t} {a}를 봤나요? | {a}를 본 적이 있나요?"
  when last: "{the}를 마지막으로 본 게 언제인가요?"
  when first: "{the}를 처음 본 게 언제인가요?"
  where last: "{the}를 어디에서 봤나요?"
  order first: "{a}와 {a} 중 무엇을 먼저 봤나요?"
  order last: "{a}와 {a} 중 무엇을 나중에 봤나요?"
  summary: "{t} 무슨 일이 있었나요? | {t} 무엇을 봤나요?"
  change: "무엇이 바뀌었나요?"
  change polar: "뭔가 바뀌었나요?"
replies:
  "yes": "네 | 예"
  "no": "아니요 | 아니오"
  other: "빨간색"
