"""Start the word vectors from those of a pretrained model, such as GPT-2."""

import torch

from predictor.build.training.network import Network


def borrow_embeddings(network: Network, words: list[str], model_name: str) -> None:
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(model_name, "tokenizer.json")).compile()
    with safe_open(hf_hub_download(model_name, "model.safetensors"), "pt") as tensors:
        names = tensors.keys()
        table = tensors.get_tensor(next(n for n in names if "wte" in n or "embed" in n)).float()
    vectors = torch.stack([table[tokenizer.encode(" " + word).ids].mean(0) for word in words])
    common = network.sizes.common
    with torch.no_grad():
        network.common[:common] = _principal(vectors[:common], network.sizes.width)
        network.rare[:] = _principal(vectors[common:], network.sizes.rare_width)


def _principal(vectors: torch.Tensor, width: int) -> torch.Tensor:
    """Unit vectors along the main axes, with the largest axes damped."""
    left, strengths, _ = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    reduced = left[:, :width] * strengths[:width] ** 0.6
    padded = torch.nn.functional.pad(reduced, (0, width - reduced.shape[1]))
    return torch.nn.functional.normalize(padded, dim=1)
