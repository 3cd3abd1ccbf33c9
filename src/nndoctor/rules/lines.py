"""Choosing the line to change, for a fault that shows only later in the data or the weights.

Spelling never decides whether there is a fault. It only picks among the lines that the values came through.
"""

import re
from collections.abc import Iterable

from nndoctor.evidence.records import Site
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training

SCALING = r"/=?\s*\(?\s*\d|\*\s*\(?1\.?\s*/|[Rr]escal|[Nn]ormali[sz]|transform\(|\.div_?\(|/.*(std|max|sigma|sd)"
SPLITTING = r"split|Subset\(|\[\s*:\s*-?\w+\s*\]|\[\s*-?\w+\s*:\s*\]"
INITIALISING = r"init\.\w+|nitializer|\.(normal|uniform|fill|zero|mul|copy)_\(|\.data\s*[*]?=|set_weights"
MAKING_TENSORS = r"(randn?|normal|ones|zeros|full)\(.*requires_grad|Parameter\(|\w*[wW]\w* = .*\.randn?\("
CONVERTING = r"astype\(|\.float\(\)|dtype\s*=\s*\S*float|FloatTensor\(|\.float32\("
_SETS_TARGETS = re.compile(r"\s*(self\.)?\w*(\b[yY]|_y\b|label|target|mask|class)\w*\s*=", re.IGNORECASE)
SETS_HELD_OUT = re.compile(r"\s*\w*(test|val|_te\b)\w*\s*=", re.IGNORECASE)


def upstream(run: Run, sites: Iterable[Site], *patterns: str) -> tuple[Site, ...]:
    """The nearest line behind `sites` that matches the first pattern to match any, and then `sites`."""
    sites = tuple(sites)
    return (*next(filter(None, (run.program.feeding(sites, each) for each in patterns)), ())[:1], *sites)


def prepared_at(run: Run, sites: Iterable[Site], *patterns: str, targets: bool = False) -> tuple[Site, ...]:
    """As `upstream`, among the lines that prepare the training inputs, or else among those that prepare the targets."""
    sites = tuple(sites)
    for pattern in patterns:
        lines = run.program.feeding(sites[:1], pattern)
        own = [each for each in lines if bool(_SETS_TARGETS.match(each.text)) == targets]
        if own := [each for each in own if not SETS_HELD_OUT.match(each.text)]:
            # Of two such lines in a row, the first is the inputs' and the second the targets'.
            neighbour = own[0].file, own[0].line + (1 if targets else -1)
            return next((each for each in own if (each.file, each.line) == neighbour), own[0]), *sites
    return sites


def anywhere(run: Run, *patterns: str) -> tuple[Site, ...]:
    return next(filter(None, map(run.program.matching, patterns)), ())


def initialised_at(run: Run, layer_sites: tuple[Site, ...], *, bias: bool = False) -> tuple[Site, ...]:
    """The line that sets a layer's starting values: its own, one that names it, or else the program's first."""
    names = {name for each in layer_sites for name in re.findall(r"(\w+) = ", each.text)}
    own_lines = {each.line for each in run.program.statements_at(layer_sites)}

    def rank(site: Site) -> tuple[bool, bool, bool]:
        of_bias = "bias" in site.text and "weight" not in site.text
        return of_bias != bias, site.line not in own_lines, names.isdisjoint(re.findall(r"\w+", site.text))

    return (*sorted(anywhere(run, INITIALISING, MAKING_TENSORS), key=rank)[:1], *layer_sites)


def rate_sites(run: Run, training: Training) -> tuple[Site, ...]:
    """Where the optimizer is made, or else where the weights are updated by hand."""
    if training.optimizer and training.optimizer.site:
        return (training.optimizer.site, *training.objective.sites[:1])
    return (*anywhere(run, r"-=.*\*|sub_\(|add_\(.*-|-.*\*.*grad")[:1], *training.objective.sites[:1])
