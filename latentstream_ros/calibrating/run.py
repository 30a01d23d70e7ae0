"""The steps of a calibration, in order."""

from latentstream_ros.calibrating.coco import Labels
from latentstream_ros.calibrating.fitting import case_weights, draw, fit_calibration
from latentstream_ros.calibrating.measuring import Measurer, Track
from latentstream_ros.config import CameraConfig
from latentstream_ros.models.protocols import Model
from latentstream_ros.models.siglip import Siglip
from latentstream_ros.query.seeing.calibration import VLM_STAGES, Calibration

_CLOSE_UPS_A_CHECK = 3


def calibrate(
    labels: Labels, encoder: Siglip, vlm: Model, camera: CameraConfig, checks: int, track: Track
) -> Calibration:
    """The VLM looks at about `checks` cases, which is what takes the time."""
    measurer = Measurer(labels, encoder, vlm, track)
    measurer.index(camera)
    close_up, close_up_weights = draw(labels, measurer.evidence, _CLOSE_UPS_A_CHECK * checks)
    by_vlm, vlm_weights = draw(labels, measurer.evidence, checks)
    measurer.check(close_up, by_vlm)
    weights = {
        **dict.fromkeys(("picture", "regions"), case_weights(labels)),
        "close_up": close_up_weights,
        **dict.fromkeys(VLM_STAGES, vlm_weights),
    }
    return fit_calibration(encoder.name, vlm.name, labels, measurer.result(), weights)
