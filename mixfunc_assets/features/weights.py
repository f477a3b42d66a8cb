"""Finding real ImageNet weights. There is no fallback to random ones."""

from contextlib import suppress
from pathlib import Path

from mixfunc_assets.errors import MixfuncError, NoResultError

# torchvision's own ImageNet training of ResNet-18.
REPOSITORY = "timm/resnet18.tv_in1k"
_FILE = "model.safetensors"


def find_weights(own: Path | None) -> Path:
    """The user's file or the one in the user's folder, or else Hugging Face's."""
    if own:
        endings = (".safetensors", ".pth", ".pt", ".bin")
        files = (
            [own] if own.is_file() else [p for end in endings for p in sorted(own.glob("*" + end))]
        )
        if not files:
            raise MixfuncError(f"{own} holds no weights: no file ends in {' or '.join(endings)}.")
        return files[0]

    from huggingface_hub import hf_hub_download

    with suppress(OSError):
        return Path(hf_hub_download(REPOSITORY, _FILE, local_files_only=True))
    try:
        return Path(hf_hub_download(REPOSITORY, _FILE))
    # The hub passes on whatever its HTTP client raises, and changes clients between versions.
    except Exception as error:
        raise NoResultError(
            f"The weights of {REPOSITORY} could not be fetched from Hugging Face "
            f"({type(error).__name__}). Set weights under [model.imagery] to a folder with {_FILE}."
        ) from None
