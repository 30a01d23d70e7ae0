"""What is said round an English question, as in "Is there a dog? I'm allergic to cats."

The things and times in such a remark are not the ones asked about.
"""

import re
from collections.abc import Callable

from latentstream_ros.language.negation import opens_question
from latentstream_ros.language.phrases import lowered

_SPEAKER = r"(?:i|we)(?:'\w+)? (?!mean)"
_BREAK = re.compile(
    r"(?<!\b\w\.)(?<!\b(?:mr|ms|dr|st|no|vs)\.)(?<!mrs\.)(?<=[.?!;]) "
    rf"|,? (?=because (?:i|we|my|our)\b)|(?:,| ?[-\u2013\u2014]) (?={_SPEAKER})| \((?={_SPEAKER})"
)
_PREAMBLE = re.compile(rf"((?:{_SPEAKER}|my |our )[^,]+), (?:so |but |and )?(.+)")
_LEANING = re.compile(
    r"\b(?:its?|they|them|their|s?he|him|his|her|(?<!no )(?<!any )ones?|th[eo]se|then|while|same"
    r"|such|else|other|another|either|both|meantime|that (?!is|was|has)"
    r"|which (?:came|was|is|did|of))\b|\b(?:any|that|this|since|too)\W*$"
)
"""In a question, a word that a remark has to explain."""
_TIME_WORD = (
    r"(?:the|an?|this|last|past|first|few|of|or|so|half|right|now|ago|earlier|recently|ever|far|any"
    r"|time|\w*day|\w*night|morning|afternoon|evening|(?:second|minute|hour|week)s?|\d\w*)"
)
_NARROWING = re.compile(
    r"(?:please )?(?:think|consider|look|focus|check|search|use|recall|only|just the)\b"
    r"|(?:in|on|at|by|near|over|within|during|since|about|around|before|after|between|from|with)\b"
    r"(?!.* (?:i|we|is|are|was|were)\b)"
    # Looking ahead leaves one way to match each word. With two, a failure takes exponential time.
    rf"|(?!good )(?:\w+ )?(?:(?={_TIME_WORD}\b)\w+\b\W*)+$"
    r"|(?:or |and )?(?:an?|the)(?: (?!(?:is|was|are|were|has|\w+ed)\b)[\w-]+){1,3}\W*$"
    r"|(?:black|white|gr[ae]y|brown|red|orange|yellow|green|blue|purple|pink)(?:,| with|\W*$)"
    r"|(?:it|they|s?he)(?:'s|'re| is| are| was| were| has| have| had| wears| wore| looks?)\b"
    r"|.*\b(?:i meant?|i(?:'m| am)(?: only)? (?:asking|interested)|i only (?:care|want)"
    r"|(?:was|were|been) (?:away|gone|out) for"
    r"|you(?:'ve| just)? (?:saw|seen|were|been|went|had|\w+ed))\b"
)
"""A remark that says which thing, place or time is meant."""
_SORT = re.compile(
    r"(?:i mean )?(?:(?:an?|the) )?(?!(?:i|we|no|an?|the|not|any) )"
    r"((?:[\w-]+ ){1,2})ones?(?:,|\W*$)"
)
_LEFT_OUT = re.compile(
    r"(?:please )?(?:ignore|(?:don't|do not) count|not counting|except(?: for)?|other than"
    r"|(?:apart|aside) from) (.+)"
)


def without_remarks(question: str, subjects_of: Callable[[str], list[str]]) -> str:
    """The question and what narrows it; or all of it, if it does not name its own subject."""
    sentences = _sentences(lowered(question))
    asked = [each for each in sentences if each.endswith("?")]
    asked = asked or list(filter(opens_question, sentences))
    core = " ".join(asked)
    if len(asked) == len(sentences) or not opens_question(core) or _LEANING.search(core):
        return question
    if not (subjects := subjects_of(core)):
        return question
    subject, kept = subjects[0], []
    for sentence in sentences:
        if sentence in asked:
            continue
        if left_out := _LEFT_OUT.match(sentence):
            core = f"{core.rstrip('?.')} except {left_out[1].rstrip('.!')}?"
        elif (sort := _SORT.match(sentence)) and subject in core:
            described = re.sub(r"^(?:(?:an?|the|my|any) )?", rf"\g<0>{sort[1]}", subject)
            core = core.replace(subject, described, 1)
        elif _NARROWING.match(sentence):
            kept.append(sentence)
    return " ".join([core, *kept]).capitalize()


def _sentences(text: str) -> list[str]:
    """A quotation is never split."""
    hidden = re.sub(r'["\u201c][^"\u201c\u201d]*["\u201d]', lambda found: "_" * len(found[0]), text)
    edges = [0, *(at for found in _BREAK.finditer(hidden) for at in found.span()), len(text)]
    sentences: list[str] = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        sentence = text[start:end]
        unfinished = sentences and not sentences[-1].endswith(tuple(".?!;"))
        if unfinished and sentence.endswith("?") and not opens_question(sentence):
            # In "Is the gate shut, I wonder?", the mark belongs to the question.
            sentences[-1], sentence = f"{sentences[-1]}?", sentence[:-1]
        led = _PREAMBLE.fullmatch(sentence)
        sentences += led.groups() if led and opens_question(led[2]) else [sentence]
    return sentences
