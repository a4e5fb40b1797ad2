"""A small Apertium project on Debian's `apertium-eng-spa` and `cg3`."""

import json
from pathlib import Path

PAIR = Path("/usr/share/apertium/apertium-eng-spa")
ANALYSER = PAIR / "eng-spa.automorf.bin"
GRAMMAR = 'DELIMITERS = "<.>" ;\nSECTION\nREMOVE:no-verb (vblex) IF (-1 (det)) ;\n'
MODES = f"""\
<modes>
  <mode name="eng-disam"><pipeline>
    <program name="lt-proc -w"><file name="{ANALYSER}"/></program>
    <program name="cg-conv -a -l"/>
    <program name="vislcg3 --trace --grammar"><file name="eng.rlx"/></program>
  </pipeline></mode>
  <mode name="eng-spa"><pipeline>
    <program name="lt-proc"><file name="{ANALYSER}"/></program>
    <program name="apertium-tagger -g $2"><file name="{PAIR}/eng-spa.prob"/></program>
    <program name="apertium-pretransfer"/>
    <program name="lt-proc -b"><file name="{PAIR}/eng-spa.autobil.bin"/></program>
    <program name="lrx-proc -m"><file name="{PAIR}/eng-spa.autolex.bin"/></program>
    <program name="apertium-transfer -b">
      <file name="{PAIR}/apertium-eng-spa.eng-spa.t1x"/><file name="{PAIR}/eng-spa.t1x.bin"/>
    </program>
    <program name="apertium-interchunk">
      <file name="{PAIR}/apertium-eng-spa.eng-spa.t2x"/><file name="{PAIR}/eng-spa.t2x.bin"/>
    </program>
    <program name="apertium-postchunk">
      <file name="{PAIR}/apertium-eng-spa.eng-spa.t3x"/><file name="{PAIR}/eng-spa.t3x.bin"/>
    </program>
    <program name="lt-proc $1"><file name="{PAIR}/eng-spa.autogen.bin"/></program>
    <program name="lt-proc -p"><file name="{PAIR}/eng-spa.autopgen.bin"/></program>
  </pipeline></mode>
</modes>
"""


def write_project(root, inputs, modes=("eng-disam",)):
    """With a corpus for each mode, and no outputs yet."""
    (root / "test").mkdir()
    corpora = {mode: {"input": "input.txt", "mode": mode} for mode in modes}
    files = {"modes.xml": MODES, "eng.rlx": GRAMMAR, "test/input.txt": inputs}
    for name, text in {**files, "test/tests.json": json.dumps(corpora)}.items():
        (root / name).write_text(text, "utf-8")
