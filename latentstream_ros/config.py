"""Every setting, declared once: the source of ROS parameters, CLI flags and the docs' table."""

import csv
import dataclasses
import difflib
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from latentstream_ros.errors import InputError

T = TypeVar("T")

_KEYWORD = re.compile(r"auto|ram|cpu|cuda(:\d+)?", re.IGNORECASE)

POLICY_NAMES = ("default", "wrws", "latentstream", "recent", "uniform", "semantic", "blind")


def _setting(
    default: T,
    about: str,
    *,
    within: tuple[float, float] | None = None,
    among: tuple[object, ...] = (),
) -> T:
    return field(default=default, metadata={"about": about, "within": within, "among": among})


@dataclass(frozen=True)
class CameraConfig:
    """Camera"""

    image_topic: tuple[str, ...] = _setting(
        ("image",), "Raw, compressed or video topics, one for each camera."
    )
    camera_names: tuple[str, ...] = _setting((), "A name for each topic; by default, the topic.")
    camera_info_topic: tuple[str, ...] = _setting(
        ("auto",), "For each camera, its `CameraInfo` topic, `none`, or `auto` to look beside it."
    )
    depth_topic: tuple[str, ...] = _setting(
        ("auto",), "For each camera, its depth topic, `none`, or `auto` to look beside it."
    )
    pose_topic: str = _setting(
        "",
        "An `Odometry`, `PoseStamped` or `PoseWithCovarianceStamped` topic. "
        "Without one, poses come from tf.",
    )
    max_pose_error: float = _setting(
        1.0,
        "The robot is lost while `pose_topic` gives a standard deviation of this many metres.",
        within=(0.01, 1000),
    )
    base_frame: str = _setting(
        "auto", "The robot's own frame in tf. `auto` finds `base_link`, or the like."
    )
    map_id: str = _setting(
        "", "Names the map that poses are in. It can be set while the camera node runs."
    )
    map_frame: str = _setting("map", "Only a pose in this frame is fit for a navigation goal.")
    sample_rate: float = _setting(1.0, "Frames kept a second, per camera.", within=(0.01, 30))
    max_side: int = _setting(640, "Longest side of a keyframe, in pixels.", within=(64, 4096))
    jpeg_quality: int = _setting(85, "JPEG quality of keyframes.", within=(10, 100))
    rotation: tuple[str, ...] = _setting(
        ("0",),
        "Degrees clockwise that make the picture upright: one angle for all cameras, "
        "a list with one for each, or entries such as `left=90`.",
        among=(0, 90, 180, 270),
    )
    decoder: str = _setting(
        "builtin", "What turns raw images into pixels.", among=("builtin", "cv_bridge")
    )
    outbox_mb: float = _setting(
        32.0, "Keyframes held until the memory node acknowledges them.", within=(0.1, 4096)
    )


@dataclass(frozen=True)
class ModelConfig:
    """Models"""

    model: str = _setting(
        "auto",
        "The VLM: a hub name, a folder, the URL of an OpenAI-compatible server, or `auto`.",
    )
    served_model: str = _setting("", "The model's name on that server, if it offers several.")
    encoder: str = _setting(
        "auto",
        "The SigLIP encoder, in open_clip format: a hub name or a folder. `auto` is "
        "`timm/ViT-B-16-SigLIP2`, or its `-512` on a GPU.",
    )
    calibration: str = _setting(
        "auto", "A calibration file. `auto` takes the one for this model and encoder."
    )
    device: str = _setting("auto", "`auto`, `cpu`, `cuda` or `cuda:N`.")
    dtype: str = _setting(
        "auto",
        "Precision of the weights; `auto` takes the fastest that the hardware has.",
        among=("auto", "bfloat16", "float16", "float32"),
    )
    frame_tokens: int = _setting(
        256, "Most tokens a frame, for the Qwen families.", within=(4, 4096)
    )
    gpu_memory_gb: float = _setting(0.0, "Most GPU memory to use; 0 is all.", within=(0, 4096))
    cuda_graphs: bool = _setting(
        False, "On a GPU, launch each pass as one CUDA graph. Run `make gpu-check` first."
    )


@dataclass(frozen=True)
class MemoryConfig:
    """Memory"""

    novelty: float = _setting(
        0.93,
        "A frame opens a new event when its SigLIP cosine to the event's first frame is lower.",
        within=(0, 1),
    )
    memory_dir: str = _setting(
        "auto",
        "Where the nodes save the memory. `auto` is a folder in `$ROS_HOME` for the namespace, "
        "or RAM under `use_sim_time`. Empty, or `ram`, keeps it in RAM.",
    )
    ram_mb: float = _setting(
        512.0, "Bounds the memory's host RAM, beyond the models.", within=(4, 1e6)
    )
    disk_mb: float = _setting(5000.0, "Bounds the saved memory.", within=(8, 1e7))
    short_frames: int = _setting(8, "Frames in HSM's short tier, per camera.", within=(1, 256))
    mid_frames: int = _setting(64, "Frames in HSM's mid tier, per camera.", within=(1, 4096))
    token_budget: int = _setting(
        0,
        "Tokens in all of HSM. 0 is the paper's 2,048, or more where the model's frames "
        "need it for `short_frames`.",
        within=(64, 65536),
    )
    max_frames: int = _setting(
        0, "HSM keeps only this many latest frames, per camera; 0 is all.", within=(0, 1e6)
    )
    still_floor: float = _setting(
        0.1, "HSM drops a token that changed by less than this cosine distance.", within=(0, 2)
    )


@dataclass(frozen=True)
class QueryConfig:
    """Questions"""

    policy: str = _setting("default", "How frames are chosen for a question.", among=POLICY_NAMES)
    frames: int = _setting(4, "Most frames shown to the model at once (K).", within=(1, 64))
    max_new_tokens: int = _setting(
        64, "Tokens after which a free-text answer ends, with its word.", within=(1, 1024)
    )
    toss_up: float = _setting(
        0.6,
        "An answer less likely than this, against its closest rival, is `UNSURE`. "
        "0.5 forces a choice.",
        within=(0.5, 0.99),
    )
    timeout: float = _setting(
        60.0, "Seconds allowed to a request that sets no timeout.", within=(0.01, 3600)
    )
    stale_after: float = _setting(
        10.0, "Seconds without a frame after which a camera is stale.", within=(0.1, 86400)
    )
    max_queue: int = _setting(16, "Questions waiting, beyond which it is busy.", within=(1, 1024))


@dataclass(frozen=True)
class EvolutionConfig:
    """Latent evolution"""

    evolve: bool = _setting(True, "Use latents under the policies that have them.")
    iterations: int = _setting(4, "Most evolution iterations (R).", within=(0, 64))
    latents_per_group: int = _setting(2, "Latents in each of three groups (K).", within=(1, 16))
    evidence_per_group: int = _setting(
        8, "Tokens that a group retrieves in an iteration (B).", within=(1, 64)
    )
    top_delta: int = _setting(10, "Tokens in the top-delta entropy.", within=(2, 1000))
    estimator: str = _setting(
        "auto",
        "`auto` is `reinforce` under the policy `latentstream`, else `gradient`. "
        "`random` is a control.",
        among=("auto", "gradient", "reinforce", "random"),
    )
    learning_rate: float = _setting(1e-3, "REINFORCE's learning rate (eta).", within=(0, 1))
    sigma: float = _setting(0.1, "REINFORCE's noise, relative to a token's RMS.", within=(1e-4, 1))
    step: float = _setting(0.07, "A gradient step, relative to a token's RMS.", within=(1e-4, 1))
    stall: float = _setting(
        0.5,
        "Gradient ascent stops when an iteration gains less, or less is left to gain. Under "
        "`default`, it does not start for a reply that is that sure already; 0 always evolves.",
        within=(0, 5),
    )
    reward: str = _setting(
        "progression",
        "The paper's reward, or its confidence term alone.",
        among=("progression", "absolute"),
    )
    reward_at: str = _setting(
        "block",
        "Read the reward at the end of each group's block, or where the answer would start.",
        among=("block", "answer"),
    )
    latent_start: str = _setting(
        "newline",
        "Start the latents from the newline embedding, or from the rescaled bootstrap states.",
        among=("newline", "bootstrap"),
    )
    keep_evidence: bool = _setting(False, "Leave the evidence in the prompt, as an ablation.")
    seed: int = _setting(0, "Seeds the noise of every question.", within=(0, 2**31))


@dataclass(frozen=True)
class WatchConfig:
    """Watches"""

    watches: tuple[str, ...] = _setting((), "Standing yes-or-no questions, each named by its text.")
    watch_cooldown: float = _setting(
        0.0, "Seconds between the events of each of those.", within=(0, 3600)
    )


@dataclass(frozen=True)
class NodeConfig:
    """Nodes"""

    autostart: bool = _setting(True, "Configure and activate the lifecycle nodes at start.")
    stall_after: float = _setting(
        120.0, "The server exits if one model step takes this many seconds.", within=(0.1, 86400)
    )


@dataclass(frozen=True)
class Setting:
    """One field of a group, with what is needed to document and check it."""

    name: str
    group: str
    default: Any
    about: str
    within: tuple[float, float] | None
    among: tuple[Any, ...]

    @property
    def allowed(self) -> str:
        if self.among:
            return "one of " + ", ".join(map(str, self.among))
        if self.within:
            kind = "a whole number" if isinstance(self.default, int) else "a number"
            low, high = self.within
            span = f"{kind} from {low:.10g} to {high:.10g}"
            return span if low <= self.default <= high else f"{self.default}, or {span}"
        return {bool: "true or false", tuple: "a list of names"}.get(type(self.default), "text")

    def parse(self, given: object) -> Any:
        """The typed value of `given`, which may be text as typed on a command line."""
        try:
            if self.among and isinstance(self.default, tuple):
                return self._parse_per_camera(given)
            folded = given.lower() if self.among and isinstance(given, str) else given
            value = _convert(folded, type(self.default))
            low, high = self.within or (None, None)
            out_of_range = high and not low <= value <= high and value != self.default
            if (self.among and value not in self.among) or out_of_range:
                raise ValueError
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{self.name} must be {self.allowed}, not {given!r}") from None
        return value

    def _parse_per_camera(self, given: Any) -> tuple[str, ...]:
        """One number or several, each of which may follow a camera's name and `=`."""
        items = given if isinstance(given, list | tuple) else _convert(f"[{given}]", tuple)
        entries = []
        for item in items:
            name, equals, text = str(item).rpartition("=")
            if (number := _convert(text, int)) not in self.among:
                raise ValueError
            entries.append(f"{name.strip()}{equals}{number}")
        return tuple(entries)


def _convert(given: Any, kind: type) -> Any:
    if kind is bool:
        return {"true": True, "false": False}[str(given).lower()]
    if kind is tuple:
        if given is None:
            return ()  # In YAML, a list whose items are all commented out.
        if isinstance(given, str):
            # A question may hold commas of its own; in brackets it can be quoted.
            listed = given.lstrip().startswith("[") or not re.search(r"\w,? \w+ \w", given)
            given = (
                next(csv.reader([given.strip("[] ")], skipinitialspace=True), [])
                if listed
                else [given]
            )
        return tuple(filter(None, (str.strip(item, " '\"") for item in given)))
    if kind is str:
        text = str.strip(given)
        return text.lower() if _KEYWORD.fullmatch(text) else text
    number = float(given)
    if isinstance(given, bool) or not math.isfinite(number) or kind(number) != number:
        raise ValueError
    return kind(number)


@dataclass(frozen=True)
class Config:
    """All settings. Their names are unique across the groups, so users give them flat."""

    camera: CameraConfig = CameraConfig()
    models: ModelConfig = ModelConfig()
    memory: MemoryConfig = MemoryConfig()
    query: QueryConfig = QueryConfig()
    evolution: EvolutionConfig = EvolutionConfig()
    watches: WatchConfig = WatchConfig()
    nodes: NodeConfig = NodeConfig()

    def updated(self, values: Mapping[str, object]) -> "Config":
        """A copy with `values` checked and applied."""
        config = self
        for name, given in values.items():
            if name not in SETTINGS:
                close = difflib.get_close_matches(name.lower(), SETTINGS, 1)
                hint = f"did you mean {close[0]}?" if close else f"there are {', '.join(SETTINGS)}"
                raise InputError(f"there is no setting {name!r}; {hint}")
            setting = SETTINGS[name]
            group = getattr(config, setting.group)
            group = dataclasses.replace(group, **{name: setting.parse(given)})
            config = dataclasses.replace(config, **{setting.group: group})
        return config

    def value(self, name: str) -> Any:
        return getattr(getattr(self, SETTINGS[name].group), name)


SETTINGS = {
    item.name: Setting(item.name, group.name, item.default, **item.metadata)
    for group in dataclasses.fields(Config)
    for item in dataclasses.fields(getattr(Config, group.name))
}
