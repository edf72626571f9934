"""Running a sentence-transformers model so that a text's vector never depends on its batch."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from agentlife.sim.memory.vectors import Vectors, snapped

_PROBES = [f"She reads{' on' * n}." for n in (1, 2, 3, 11, 40)]
_ROWS = 6  # kernels add up a row that is left over from their blocks in another order
_ROWS_CHECKED = 144


class Model:
    """In the fastest form that the CPU has and in which the model passes a check.

    Padding a text changes its last digits. So the texts of a batch are packed end to end or, for
    a model that cannot take that, embedded apart.
    """

    def __init__(self, model: Any) -> None:
        self.embed: Callable[[list[str]], Vectors] = partial(_apart, model)
        exact = self.embed(_PROBES)
        self.dimensions = exact.shape[1]
        for convert in _precisions():
            with suppress(RuntimeError, TypeError, ValueError, LookupError, AttributeError):
                embed = partial(_packed, _checked(convert(_copy_for_packing(model))))
                alone = np.concatenate([embed([text]) for text in _PROBES])
                if (embed(_PROBES) == alone).all() and (alone * exact).sum(1).min() > 0.99:
                    self.embed = embed
                    break

    def fingerprint(self) -> bytes:
        """It differs wherever the vectors do: with other weights, precision or arithmetic."""
        return self.embed(_PROBES).tobytes()


def _apart(model: Any, texts: list[str]) -> Vectors:
    return snapped(model.encode(texts, batch_size=1, show_progress_bar=False))


def _packed(model: Any, texts: list[str]) -> Vectors:
    import torch

    features, (first, *later) = model.preprocess(texts), model
    real = features["attention_mask"].bool()
    lengths, rows = real.sum(dim=1).tolist(), []
    with torch.inference_mode():
        tokens = first.auto_model.embeddings(features["input_ids"])[real]
        if filler := -len(tokens) % _ROWS:
            tokens, lengths = torch.nn.functional.pad(tokens, (0, 0, 0, filler)), [*lengths, filler]
        states = first.auto_model.encoder(tokens[None], text_lengths=lengths)[0]
        for text in states.split(lengths, dim=1)[: len(texts)]:
            found = {"token_embeddings": text, "attention_mask": torch.ones(text.shape[:2])}
            for module in later:
                found = module(found)
            rows.append(found["sentence_embedding"])
        return snapped(torch.cat(rows).float().numpy())


def _attend_within_texts(
    _module: Any, *inputs: Any, text_lengths: list[int], scaling: float, **_others: Any
) -> tuple[Any, None]:
    import torch

    attend = partial(torch.nn.functional.scaled_dot_product_attention, scale=scaling)
    queries, keys, values = (each.split(text_lengths, dim=2) for each in inputs[:3])
    return torch.cat([*map(attend, queries, keys, values)], dim=2).transpose(1, 2), None


def _copy_for_packing(model: Any) -> Any:
    """It shares the model's weights until it is converted, and leaves them as they are."""
    import torch
    from transformers import AttentionInterface

    shared = {id(each): torch.nn.Parameter(each.data, False) for each in model.parameters()}
    copy = deepcopy(model, shared | {id(model.tokenizer): model.tokenizer})
    AttentionInterface.register("within_texts", _attend_within_texts)
    copy[0].auto_model.set_attn_implementation("within_texts")
    return copy


def _checked(model: Any) -> Any:
    """Raises ValueError if a layer's result for a token depends on how many tokens there are."""
    import torch

    dtype, chance = next(model.parameters()).dtype, torch.Generator().manual_seed(0)
    layers = (each for each in model.modules() if type(each) is torch.nn.Linear)
    with torch.inference_mode():
        for (width, _), layer in {(n.in_features, n.out_features): n for n in layers}.items():
            tokens = torch.randn(_ROWS_CHECKED, width, generator=chance).to(dtype)
            whole, counts = layer(tokens), range(_ROWS, _ROWS_CHECKED, _ROWS)
            if not all(layer(tokens[-count:]).equal(whole[-count:]) for count in counts):
                raise ValueError
    return model


def _precisions() -> Iterator[Callable[[Any], Any]]:
    """Conversions of a model, the fastest first."""
    if os.environ.get("AGENTLIFE_PRECISION") != "float32":
        if _has_bfloat16():
            yield lambda model: model.bfloat16()
        yield _with_float16_weights
    yield lambda model: model


def _has_bfloat16() -> bool:
    with suppress(OSError):
        return "avx512_bf16" in Path("/proc/cpuinfo").read_text()
    return False


def _with_float16_weights(model: Any) -> Any:
    """Sums stay in float32. A short text is bound by reading the weights, which this halves."""
    import torch

    kernels = torch.ops.quantized
    for layer in model.modules():
        if type(layer) is torch.nn.Linear:
            weights = kernels.linear_prepack_fp16(layer.weight, layer.bias)
            layer.forward = partial(kernels.linear_dynamic_fp16.default, W_prepack=weights)
            del layer.weight
    return model
