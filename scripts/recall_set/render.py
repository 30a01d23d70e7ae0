"""Draws a visit: cut-outs on a backdrop, filmed by a camera that drifts and is noisy."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
import yaml  # type: ignore[import-untyped, unused-ignore]
from numpy.typing import NDArray
from PIL import Image, ImageOps
from scenes import Thing, Visit
from sources import Sources

WIDTH, HEIGHT = 640, 360
# The scene is larger than the view, which leaves the camera room to move.
SCENE = (704, 396)
NOISE_SIGMA = 2.5
PAINTS = {
    "red": (215, 25, 25),
    "green": (30, 170, 50),
    "blue": (25, 80, 225),
    "yellow": (250, 215, 15),
}


def _repaint(image: Image.Image, colour: str) -> Image.Image:
    """Recolour the coloured parts of a cut-out, or all of it if it is grey."""
    pixels = np.array(image, dtype=np.float64)
    value = pixels[..., :3].max(axis=2)
    opaque = pixels[..., 3] > 128
    painted = value - pixels[..., :3].min(axis=2) > 28
    if painted[opaque].mean() < 0.1:
        painted[:] = True
    shade = value / np.percentile(value[painted & opaque], 80)
    pixels[painted, :3] = shade[painted, None] * PAINTS[colour]
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


class Renderer:
    def __init__(self, sources: Sources, places: Path) -> None:
        self._sources = sources
        self._places = yaml.safe_load(places.read_text(encoding="utf-8"))

    def frames(self, visit: Visit, rng: np.random.Generator) -> Iterator[NDArray[np.uint8]]:
        """Yield one RGB frame for each second of the visit."""
        times = range(visit.span[0], visit.span[1] + 1)
        cutouts = {thing: self._cutout(thing) for thing in visit.things}
        # A pose is (x offset, y offset, zoom). No two visits to a place share one exactly.
        start = rng.uniform((-8, -5, 0.99), (8, 5, 1.01))
        end = start if visit.fixed else rng.uniform((-26, -12, 0.98), (26, 12, 1.07))
        gain = rng.uniform(0.93, 1.07)
        poses = np.linspace(start, end, len(times))
        backdrops = self._backdrops(visit.place, len(times))
        for time, (dx, dy, zoom), scene in zip(times, poses, backdrops, strict=True):
            for thing in visit.things_at(time):
                cutout = cutouts[thing]
                left = (SCENE[0] - cutout.width) // 2 + WIDTH * (thing.x - 50) // 100
                top = (SCENE[1] - cutout.height) // 2 + HEIGHT * (thing.y - 50) // 100
                scene.paste(cutout, (left, top), cutout)
            x, y = np.array(SCENE) / 2 + (dx, dy) + rng.normal(0, 0.2, 2)
            reach_x, reach_y = WIDTH / 2 / zoom, HEIGHT / 2 / zoom
            view = scene.transform(
                (WIDTH, HEIGHT),
                Image.Transform.EXTENT,
                (x - reach_x, y - reach_y, x + reach_x, y + reach_y),
                Image.Resampling.BICUBIC,
            )
            gain += rng.normal(0, 0.012)
            pixels = np.asarray(view) * gain + rng.normal(0, NOISE_SIGMA, (HEIGHT, WIDTH, 3))
            yield pixels.clip(0, 255).astype(np.uint8)

    def _backdrops(self, place: str, count: int) -> list[Image.Image]:
        package, pattern, height, *clip = self._places[place]
        path = self._sources.find(package, pattern)

        def fit(image: Image.Image) -> Image.Image:
            rgb = image.convert("RGB")
            return ImageOps.fit(rgb, SCENE, Image.Resampling.LANCZOS, centering=(0.5, height))

        if not clip:
            with Image.open(path) as photo:
                backdrop = fit(photo)
            return [backdrop.copy() for _ in range(count)]
        wanted = set(np.linspace(clip[0], clip[1], count).round().astype(int))
        with av.open(str(path)) as video:
            return [
                fit(Image.fromarray(frame.to_ndarray(format="rgb24")))
                for index, frame in enumerate(video.decode(video=0))
                if index in wanted
            ]

    def _cutout(self, thing: Thing) -> Image.Image:
        path = self._sources.find_stamp(thing.stamp)
        with Image.open(path) as stamp:
            image = stamp.convert("RGBA")
        image = image.crop(image.getbbox())
        image = ImageOps.contain(image, (thing.size, thing.size), Image.Resampling.LANCZOS)
        return _repaint(image, thing.colour) if thing.colour else image
