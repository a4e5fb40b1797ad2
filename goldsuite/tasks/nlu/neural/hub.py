"""Loading a Hugging Face model by name or from a folder, and never the code that it may ship."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import transformers

from goldsuite.model.errors import InputError
from goldsuite.model.text import one_line
from goldsuite.tasks.nlu.neural.network import device


@contextmanager
def _loading(name: str) -> Iterator[None]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except Exception as error:  # Its three libraries have no common root for a bad model.
        cure = (
            "Save the model and its tokenizer there with `save_pretrained`."
            if Path(name).is_absolute() or Path(name).exists()
            else f"Check the name, and download it with: hf download {name}"
        )
        reason = one_line(str(error).strip().partition("\n")[0])[:200]
        raise InputError(f"cannot load the model {name}: {reason}", cure) from None


def architecture(name: str) -> str:
    """The class that the model was saved from, such as `BertForTokenClassification`."""
    with _loading(name):
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    return " ".join(config.architectures or ())


def load(name: str, head: str) -> tuple[Any, Any]:
    """The tokenizer and the model. `head` completes the name of an `AutoModelFor` class."""
    with _loading(name):
        kind = getattr(transformers, f"AutoModelFor{head}")
        model, report = kind.from_pretrained(
            name, trust_remote_code=False, output_loading_info=True
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    # Transformers would fill the gap with random weights, and answer with noise.
    if lacking := sorted(report["missing_keys"]):
        raise InputError(
            f"the model {name} has no weights for {lacking[0]}",
            f"Name a model that was trained for {head}.",
        )
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise InputError(f"the model {name} has no tokenizer", "Save the tokenizer beside it.")
    return tokenizer, model.float().to(device()).eval().requires_grad_(False)


def longest(tokenizer: Any, model: Any) -> int:
    """How many tokens the model can read."""
    positions = getattr(model.config, "max_position_embeddings", 0)
    return int(min(tokenizer.model_max_length, positions if positions > 0 else 1 << 16))
