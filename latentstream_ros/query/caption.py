"""An answer as one picture: the question, the answer, and the frames behind it."""

import io
import textwrap

from PIL import Image, ImageDraw, ImageFont, ImageOps

from latentstream_ros.messages import Answer, Status
from latentstream_ros.query.plan_summary import title

_CELL = (320, 200)
_MOST = 4
_MARGIN = 12
_LINE = 24


def captioned(answer: Answer) -> Image.Image:
    evidence = answer.evidence[:_MOST]
    width = _MARGIN + max(len(evidence), 2) * (_CELL[0] + _MARGIN)
    reply = answer.text if answer.status == Status.OK else f"{answer.status.name}: {answer.message}"
    lines = [
        (line, colour)
        for text, colour in ((title(answer.question, answer.plan), "#9ecbff"), (reply, "white"))
        for line in textwrap.wrap(text, width // 10, max_lines=6)
    ]
    top = 2 * _MARGIN + _LINE * len(lines)
    sheet = Image.new(
        "RGB", (width, top + bool(evidence) * (_CELL[1] + _LINE + _MARGIN)), "#1d2329"
    )
    draw = ImageDraw.Draw(sheet)
    for row, (line, colour) in enumerate(lines):
        draw.text((_MARGIN, _MARGIN + _LINE * row), line, colour, ImageFont.load_default(18))
    for column, item in enumerate(evidence):
        left = _MARGIN + column * (_CELL[0] + _MARGIN)
        sheet.paste(ImageOps.pad(Image.open(io.BytesIO(item.jpeg)), _CELL), (left, top))
        place = ", from ({:.1f}, {:.1f})".format(*item.pose.position) if item.pose else ""
        if item.position:
            place = ", at ({:.1f}, {:.1f})".format(*item.position)
        label = f"{item.camera[-20:]}, {item.age:.0f} s ago{place}"
        draw.text((left, top + _CELL[1] + 6), label, "#c5ccd3", ImageFont.load_default(14))
    return sheet
