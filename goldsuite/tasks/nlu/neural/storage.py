"""A built-in model on disk: tensors and JSON in one safetensors file, which cannot hold code."""

from pathlib import Path

import msgspec
import safetensors.torch
from safetensors import SafetensorError, safe_open

from goldsuite.files import disk
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.neural.network import Description, Network
from goldsuite.tasks.nlu.neural.recipe import WEIGHTS

_FORMAT = 1
_KEY = "goldsuite"
_TRAIN = "Train one with: goldsuite train GOLDEN --output DIR"


class _Header(msgspec.Struct):
    format: int
    description: msgspec.Raw


def save(network: Network, folder: Path) -> None:
    header = _Header(_FORMAT, msgspec.Raw(msgspec.json.encode(network.description)))
    tensors = {name: tensor.cpu().clone() for name, tensor in network.state_dict().items()}
    metadata = {_KEY: msgspec.json.encode(header).decode()}
    disk.write(folder / WEIGHTS, safetensors.torch.save(tensors, metadata))


def load(folder: Path) -> Network:
    path = folder / WEIGHTS
    if not path.is_file():
        raise InputError(
            f"there is no model here: {WEIGHTS} is missing", _TRAIN, disk.shown(folder)
        )
    try:
        with safe_open(path, "pt") as file:
            header = msgspec.json.decode((file.metadata() or {}).get(_KEY, ""), type=_Header)
        if header.format > _FORMAT:
            cause = f"the model is in format {header.format}, and this goldsuite reads {_FORMAT}"
            raise InputError(cause, "Upgrade goldsuite.", disk.shown(path))
        network = Network(msgspec.json.decode(header.description, type=Description))
        network.load_state_dict(safetensors.torch.load_file(path))
    except (SafetensorError, ValueError, RuntimeError):
        cause = "the model is damaged, or goldsuite did not write it"
        raise InputError(cause, _TRAIN, disk.shown(path)) from None
    return network.eval()
