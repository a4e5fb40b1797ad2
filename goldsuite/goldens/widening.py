"""Writing an output into a golden as one more right answer to its case."""

from itertools import count

from goldsuite.formats import alternatives
from goldsuite.formats.editing import copying
from goldsuite.formats.editing.editor import CONVERT, EditRules, RevisedRecord
from goldsuite.formats.editing.golden_file import GoldenFile
from goldsuite.formats.editing.splices import spliced
from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError


def alternative_for(
    file: GoldenFile, index: int, case: Case, output: str, edit_rules: EditRules
) -> RevisedRecord:
    """A copy of the record at `index`, as `accept` would leave it, to follow that record."""
    editor = file.editor
    span = copying.extent(editor, index).get("")
    if span is None or copying.together(editor, index) != [index]:
        raise _cannot_hold(file)
    start, stop = span
    revised = spliced(editor.text, editor.revise(index, output, edit_rules).splices)
    copy = revised[start : stop + len(revised) - len(editor.text)]
    id = case.id.removeprefix(f"{file.part.name}:")
    try:
        copy = alternatives.marked(copy, id)
        if own := editor.records[index].id:
            taken = {record.id for record in editor.records}
            names = (f"{own}-alt{number}" for number in count(1))
            copy = copying.renamed(copy, own, next(name for name in names if name not in taken))
        splices = [copying.after(editor.text, span, copy)]
        _, records = file.edited(splices)
    except (InputError, ValueError):
        raise _cannot_hold(file) from None
    if len(records) <= index + 1 or alternatives.original_of(records[index + 1]) != id:
        raise _cannot_hold(file)
    return RevisedRecord(splices)


def _cannot_hold(file: GoldenFile) -> InputError:
    return InputError(f"an alternative cannot be written as {file.part.format.name}", CONVERT)
