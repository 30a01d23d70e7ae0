"""`latentstream calibrate`"""

from argparse import Namespace

from latentstream_ros.calibrating.coco import LEAST_EXAMPLES, read_labels
from latentstream_ros.cli.common import config_of, progress_bars
from latentstream_ros.errors import InputError
from latentstream_ros.query.seeing.calibration import as_yaml, file_name, users_folder


def run(arguments: Namespace) -> None:
    config, checks = config_of(arguments), arguments.checks
    if min(checks, arguments.most_pictures) < LEAST_EXAMPLES:
        raise InputError(f"--checks and --most-pictures must be {LEAST_EXAMPLES} or more")
    folder = arguments.pictures or arguments.labels.parent
    labels = read_labels(arguments.labels, folder, arguments.most_pictures)
    if arguments.out and (arguments.out.exists() or not arguments.out.parent.is_dir()):
        raise InputError(f"--out must be a new file in a folder that exists, not {arguments.out}")

    # Only now, so that a mistake above is reported without waiting for torch.
    from latentstream_ros.calibrating.run import calibrate
    from latentstream_ros.models.loading import load_encoder, load_model

    encoder, vlm = load_encoder(config.models), load_model(config.models)
    with progress_bars() as bars:
        calibration = calibrate(
            labels,
            encoder,
            vlm,
            config.camera,
            checks,
            lambda steps, name: bars.track(steps, description=name),
        )
    out = arguments.out or users_folder() / file_name(encoder.name, vlm.name)
    out.parent.mkdir(parents=True, exist_ok=True)
    source = f"{len(labels.pictures)} pictures of {len(labels.things)} things"
    out.write_text(
        as_yaml(calibration, f"Fitted by `latentstream calibrate` to {source}."), "utf-8"
    )
    print(f"wrote {out}")
