"""Choosing the line to change, for a fault that shows only later in the data or the weights.

Spelling never decides whether there is a fault. It only picks among the lines that the values came through.
"""

from collections.abc import Iterable

from nndoctor.evidence.records import Site
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training

SCALING = r"/=?\s*\(?\s*\d|\*\s*\(?1\.?\s*/|[Rr]escal|[Nn]ormali[sz]|transform\(|\.div_?\(|/.*(std|max|sigma|sd)"
SPLITTING = r"split|Subset\(|\[\s*:\s*-?\w+\s*\]|\[\s*-?\w+\s*:\s*\]"
INITIALISING = r"init\.\w+|nitializer|\.(normal|uniform|fill|zero|mul|copy)_\(|\.data\s*[*]?=|set_weights"
MAKING_TENSORS = r"(randn?|normal|ones|zeros|full)\(.*requires_grad|Parameter\("


def upstream(run: Run, sites: Iterable[Site], *patterns: str) -> tuple[Site, ...]:
    """The nearest line behind `sites` that matches the first pattern to match any, and then `sites`."""
    sites = tuple(sites)
    return (*next(filter(None, (run.program.feeding(sites, each) for each in patterns)), ())[:1], *sites)


def anywhere(run: Run, *patterns: str) -> tuple[Site, ...]:
    return next(filter(None, map(run.program.matching, patterns)), ())


def initialised_at(run: Run, layer_sites: tuple[Site, ...], about: str = "") -> tuple[Site, ...]:
    """A layer's own line if that sets its weights, or else where the program sets any."""
    own = [each for each in run.program.matching(INITIALISING) if each in layer_sites]
    found = [each for each in anywhere(run, INITIALISING, MAKING_TENSORS) if (about in each.text) or not about]
    weights_first = sorted(found, key=lambda each: not about and "bias" in each.text and "weight" not in each.text)
    return (*(own or weights_first)[:1], *layer_sites)


def rate_sites(run: Run, training: Training) -> tuple[Site, ...]:
    """Where the optimizer is made, or else where the weights are updated by hand."""
    if training.optimizer and training.optimizer.site:
        return (training.optimizer.site, *training.objective.sites[:1])
    return (*anywhere(run, r"-=.*\*|sub_\(|add_\(.*-|-.*\*.*grad")[:1], *training.objective.sites[:1])
