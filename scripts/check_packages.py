"""Exits with one line if the installed packages do not work, which pip does not find out."""

import sys
from importlib import import_module

MODULES = (
    # These fail at import when they were built for another NumPy or another torch.
    *("numpy", "torch", "torchvision", "scipy.special", "cv2", "av", "onnxruntime", "jenkspy"),
    # These need the rest of the dependencies.
    *("open_clip", "latentstream_ros.live.engine"),
)


def fault() -> str:
    """What is wrong, or an empty string."""
    for name in MODULES:
        try:
            import_module(name)
        except Exception as error:
            if name == "torchvision":
                return f"torchvision cannot be imported ({error}); install the one built for torch"
            return f"{name} cannot be imported ({error})"
    try:
        sys.modules["torch"].zeros(1).numpy()
    except RuntimeError as error:
        version = sys.modules["numpy"].__version__
        return f"torch cannot use NumPy {version} ({error}); install the NumPy it was built for"
    return ""


if __name__ == "__main__":
    if found := fault():
        sys.exit(f"error: {' '.join(found.split())}")
