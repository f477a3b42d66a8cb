"""SigLIP, which encodes images and texts so that matching ones lie close (Zhai et al. 2023)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import SafetensorError
from tokenizers import Tokenizer
from torch.nn.functional import normalize

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.features.torch_device import quickest_float
from mixfunc_assets.features.views import SIDE


class Encoder:
    """A vector of length 1 for each view."""

    batch = 8

    def __init__(self, folder: Path, device: torch.device) -> None:
        self.device, self._type = device, quickest_float(device)
        self._network = _model(folder).vision_model.to(device, self._type)

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        with torch.inference_mode():
            images = torch.from_numpy(pixels).to(self.device).permute(0, 3, 1, 2) / 127.5 - 1
            vectors = self._network(images.to(self._type)).pooler_output
            return np.asarray(normalize(vectors.float()).cpu())


def encode_prompts(groups: Sequence[Sequence[str]], folder: Path) -> np.ndarray:
    """A vector for each group of prompts. Its product with a view's vector is their logit."""
    model = _model(folder)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    # It was trained on texts of one length, and reads its answer at the last place.
    length = model.config.text_config.max_position_embeddings
    tokenizer.enable_truncation(length)
    tokenizer.enable_padding(length=length, pad_id=model.config.text_config.pad_token_id)
    with torch.inference_mode():
        means = []
        for prompts in groups:
            tokens = torch.tensor([text.ids for text in tokenizer.encode_batch(list(prompts))])
            means.append(normalize(model.text_model(tokens).pooler_output).mean(dim=0))
        return np.asarray(normalize(torch.stack(means)) * model.logit_scale.exp())


def _model(folder: Path) -> Any:
    # It would warn of defaults in the published settings that the model never uses.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        found: Any = transformers.SiglipModel.from_pretrained(
            folder, dtype=torch.float32, use_kernels=False, output_loading_info=True
        )
        model, loaded = found
        if loaded["missing_keys"] or model.config.vision_config.image_size != SIDE:
            raise ValueError("its weights are those of another model")
    except (OSError, RuntimeError, ValueError, SafetensorError) as error:
        raise MixfuncError(
            f"{folder} does not hold a SigLIP model for images of {SIDE} pixels: {str(error)[:200]}"
        ) from None
    return model
