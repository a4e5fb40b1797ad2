"""A UDPipe 1 model: `udpipe = "models/english.udpipe"`."""

from collections.abc import Callable

from goldsuite.model.text import one_line
from goldsuite.systems.process.function import FunctionSettings
from goldsuite.tasks.parse.systems._adapter import Adapter


class UdpipeSettings(FunctionSettings):
    udpipe: str


class UdpipeSystem(Adapter):
    Settings = UdpipeSettings
    key, package = "udpipe", "ufal.udpipe"


def pipeline(model: str, tokens: bool) -> Callable[[list[str]], list[str]]:
    from ufal.udpipe import Model, Pipeline, ProcessingError

    if (loaded := Model.load(model)) is None:
        raise ValueError("the file is missing, or is no UDPipe model")
    if not tokens and loaded.newTokenizer(Model.DEFAULT) is None:
        raise ValueError('the model has no tokeniser; set input = "conllu"')

    def parse(text: str) -> str:
        reader = "conllu" if tokens else "tokenizer=normalized_spaces"
        steps = Pipeline(loaded, reader, Pipeline.DEFAULT, Pipeline.DEFAULT, "conllu")
        error = ProcessingError()
        parsed: str = steps.process(text if tokens else one_line(text), error)
        if error.occurred():
            raise RuntimeError(error.message)
        return parsed

    return lambda texts: [parse(text) for text in texts]


PLUGIN = UdpipeSystem
