"""The light image-text encoder that sees every sampled frame."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import open_clip
import torch
from open_clip.tokenizer import get_clean_fn
from open_clip.transform import PreprocessCfg, image_transform_v2
from PIL.Image import Image
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import adaptive_avg_pool2d, normalize

from latentstream_ros.errors import InputError
from latentstream_ros.models.graphs import Function, Graphs
from latentstream_ros.models.hardware import Hardware
from latentstream_ros.models.numerics import require_finite
from latentstream_ros.models.packing import pack
from latentstream_ros.models.regions import Regions, merge_patches
from latentstream_ros.models.weights import read_tensors, stored_vocabulary

_MOST_PATCHES_A_SIDE = 16
_EVERYDAY = (
    "a wall, a floor, a door, a window, a shelf, a box, a bag, a lamp, a sign, a cable, a curtain, "
    "a cabinet, a picture, a towel, a basket, a bin, paper, a pen, a shoe, a jacket, a hand, "
    "a face, a tree, grass, a road, a building, a fence, the sky, a wheel, a pole, a machine, "
    "a tool, a toy, a plate, a jar, fruit, an animal, a vehicle, a room, a shadow"
)
_VOCABULARY = "text.token_embedding.weight"


class Siglip:
    """Embeds pictures and text as unit float32 vectors on the CPU."""

    def __init__(
        self, name: str, model: Any, tokenizer: Tokenizer, pad_id: int, hardware: Hardware
    ) -> None:
        """Takes an open_clip model that is on `hardware` already."""
        self.name = name
        self._hardware = hardware
        self._graphs = Graphs(hardware.device, enabled=hardware.graphs)
        self._stream = None
        if hardware.device.type == "cuda":
            # On a stream of its own, a frame or a search does not queue behind the VLM's work.
            self._stream = torch.cuda.Stream(hardware.device)
            self._stream.wait_stream(torch.cuda.current_stream(hardware.device))
        self._scale = float(model.logit_scale.detach().float().exp())
        self._model = model.eval().requires_grad_(False)
        pack(model.visual)
        pack(model.text.transformer)
        self._preprocess = image_transform_v2(PreprocessCfg(**model.visual.preprocess_cfg), False)
        self._tokenizer, self._pad_id = tokenizer, pad_id
        tokenizer.no_padding()
        tokenizer.enable_truncation(model.context_length, direction="left")
        anything = [f"a photo of {name}" for name in _EVERYDAY.split(", ")]
        self._generic = self.embed_texts(anything).mean(0)

    @classmethod
    def load(cls, name: str, folder: Path, hardware: Hardware) -> "Siglip":
        try:
            described = json.loads((folder / "open_clip_config.json").read_bytes())
        except (OSError, ValueError) as error:
            raise InputError(f"the encoder {name!r} is not in open_clip's format") from error
        if "init_logit_bias" not in described["model_cfg"]:
            raise InputError(f"the encoder {name!r} is not a SigLIP model")
        described["model_cfg"].pop("custom_text", None)
        # open_clip's own loading would hold two float32 copies at once.
        with torch.device("meta"):
            model = open_clip.CustomTextCLIP(**described["model_cfg"])
        model.visual.preprocess_cfg = {
            **described["preprocess_cfg"],
            "size": model.visual.image_size,
        }
        on_cpu = hardware.device.type == "cpu"
        as_stored = ["logit_scale", *[_VOCABULARY] * on_cpu]
        model.load_state_dict(read_tensors(folder, hardware.dtype, as_stored), assign=True)
        if on_cpu:
            model.text.token_embedding = stored_vocabulary(folder, _VOCABULARY, hardware.dtype)
        # Only its core is kept: the wrapper holds another 200 MB.
        words = open_clip.get_tokenizer(f"local-dir:{folder}").tokenizer
        return cls(
            name, model.to(hardware.device), words.backend_tokenizer, words.pad_token_id, hardware
        )

    def embed_picture(self, picture: Image) -> Tensor:
        return self._run(self._see_whole, self._preprocess(picture))[0]

    def embed_with_regions(self, picture: Image) -> tuple[Tensor, Regions]:
        """The picture's vector and its regions, from one pass."""
        whole, patches = self._run(self._see_patches, self._preprocess(picture))
        return whole, merge_patches(whole, patches)

    def embed_texts(self, texts: Sequence[str]) -> Tensor:
        rows = (self._tokenizer.encode(get_clean_fn("canonicalize")(text)).ids for text in texts)
        padded = [row + [self._pad_id] * (self._model.context_length - len(row)) for row in rows]
        return self._run(self._read, torch.tensor(padded))[0]

    def query_for(self, things: Sequence[str]) -> Tensor:
        """Vectors that search frames for these things.

        Some frames, blurred or bare ones mostly, score well on any text. Taking off the mean of
        many everyday things removes that head start.
        """
        texts = self.embed_texts([f"a photo of {thing}" for thing in things])
        return normalize(texts - self._generic)

    def preference(self, thing: str, over: str) -> Tensor:
        """Its product with a picture's vector is SigLIP's log-odds of one caption over another."""
        first, second = self.embed_texts([f"a photo of {thing}", f"a photo of {over}"])
        return self._scale * (first - second)

    def _run(self, function: Function, given: Tensor) -> list[Tensor]:
        with torch.cuda.stream(self._stream):
            return [_finite(each) for each in self._graphs.run(function, given)]

    def _read(self, ids: Tensor) -> tuple[Tensor]:
        return (normalize(self._model.encode_text(ids).float()),)

    def _see_whole(self, pixels: Tensor) -> tuple[Tensor]:
        return (self._pool(self._patch_tokens(pixels)[None])[0],)

    def _see_patches(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """A patch that goes through the attention pool alone lands in the text's space too."""
        tokens = self._patch_tokens(pixels)
        whole, side = self._pool(tokens[None])[0], math.isqrt(len(tokens))
        patches = self._pool(tokens[:, None]).T.unflatten(1, (side, side))
        patches = adaptive_avg_pool2d(patches, min(side, _MOST_PATCHES_A_SIDE))
        return whole, patches.permute(1, 2, 0)

    def _patch_tokens(self, pixels: Tensor) -> Tensor:
        trunk = self._model.visual.trunk
        tokens: Tensor = trunk.forward_features(pixels[None].to(self._hardware.dtype))[0]
        return tokens

    def _pool(self, tokens: Tensor) -> Tensor:
        """A unit vector for each group of tokens (groups, tokens, width)."""
        visual = self._model.visual
        return normalize(visual.head(visual.trunk.forward_head(tokens)).float())


def _finite(values: Tensor) -> Tensor:
    """On the CPU, and checked."""
    require_finite(values := values.cpu(), "the encoder")
    return values
