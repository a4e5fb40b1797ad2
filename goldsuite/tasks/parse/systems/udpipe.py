"""A UDPipe 1 model: `udpipe = "models/english.udpipe"`."""

from collections.abc import Callable, Sequence

from goldsuite.model.text import one_line
from goldsuite.systems.process.function import FunctionSettings
from goldsuite.tasks.parse.formats.conllu import TAG_COLUMNS, surface
from goldsuite.tasks.parse.sentence import UNSET
from goldsuite.tasks.parse.systems._adapter import Adapter, given_rows, sentence


class UdpipeSettings(FunctionSettings):
    udpipe: str


class UdpipeSystem(Adapter):
    Settings = UdpipeSettings
    key, package = "udpipe", "ufal.udpipe"


def pipeline(
    model: str, tokens: bool, keep: Sequence[str] = ()
) -> Callable[[list[str]], list[str]]:
    from ufal.udpipe import Model, Pipeline, ProcessingError

    if (loaded := Model.load(model)) is None:
        raise ValueError("the file is missing, or is no UDPipe model")
    if not tokens and loaded.newTokenizer(Model.DEFAULT) is None:
        raise ValueError('the model has no tokeniser; set input = "conllu"')

    def run(text: str, tagger: str, parser: str) -> str:
        reader = "conllu" if tokens else "tokenizer=normalized_spaces"
        steps = Pipeline(loaded, reader, tagger, parser, "conllu")
        error = ProcessingError()
        parsed: str = steps.process(text if tokens else one_line(text), error)
        if error.occurred():
            raise RuntimeError(error.message)
        return parsed

    def parse(text: str) -> str:
        if not keep:
            return run(text, Pipeline.DEFAULT, Pipeline.DEFAULT)
        tagged = run(text, Pipeline.DEFAULT, Pipeline.NONE)
        return run(_restored(tagged, text, keep), Pipeline.NONE, Pipeline.DEFAULT)

    return lambda texts: [parse(text) for text in texts]


def _restored(tagged: str, given: str, keep: Sequence[str]) -> str:
    """The tagger fills every column, so the kept ones are put back. Bare tokens have none."""
    rows, golden = given_rows(tagged), given_rows(given)
    if all(cell == UNSET for cells in golden for cell in cells[2:6]):
        return tagged
    for cells, kept in zip(rows, golden, strict=True):
        for column, name in enumerate(TAG_COLUMNS, 2):
            cells[column] = kept[column] if name in keep else cells[column]
    return sentence(surface(given), rows)


PLUGIN = UdpipeSystem
