"""What the caller of `answer` supplies besides the request and the memory."""

from collections.abc import Callable
from dataclasses import dataclass, field

from latentstream_ros.language.reader import Reader
from latentstream_ros.models.ocr import Ocr
from latentstream_ros.models.protocols import Model
from latentstream_ros.models.siglip import Siglip
from latentstream_ros.query.seeing.calibration import Calibration, calibration_for


@dataclass(frozen=True)
class Models:
    """What is loaded. Each may be left out where nothing needs it."""

    vlm: Model | None
    encoder: Siglip | None = None
    reader: Reader | None = None
    no_latents: str = ""
    """Why this VLM answers without evolution, if it must."""
    calibration: Calibration = field(default_factory=calibration_for)
    ocr: Ocr = field(default_factory=Ocr)


@dataclass(frozen=True)
class Hooks:
    """How the caller follows a question."""

    checkpoint: Callable[[], None] = lambda: None
    """Called between model steps. It may raise, to end the question."""
    on_text: Callable[[str], None] = lambda _: None
    keep_tokens: bool = True
    """Whether frames encoded for this question are cached for later ones."""
    asked: int | None = None
    """The memory time of the first try, for a question that may be tried again."""
