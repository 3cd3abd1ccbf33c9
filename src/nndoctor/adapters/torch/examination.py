"""Drawing the records of a full sample from a traced pass and its backward pass."""

from torch import Tensor, nn

from nndoctor.adapters.torch.cuts import find_cuts, find_detached_terms, parameters_behind
from nndoctor.adapters.torch.graph import LiveGraph
from nndoctor.adapters.torch.modes import Modes, modal_layers
from nndoctor.adapters.torch.origin import BackwardTracer, Origin, is_finite, trace_forward
from nndoctor.adapters.torch.tape import ancestry
from nndoctor.adapters.torch.trace import Trace
from nndoctor.adapters.torch.wiring import Wiring
from nndoctor.evidence.records import Graph, Layers, Site
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.samples import SampleLog
from nndoctor.recording.sites import to_sites


class Examination:
    """Made before the backward pass, to be there when the gradients arrive."""

    def __init__(self, recorder: Recorder, trace: Trace, loss: Tensor, graph: LiveGraph) -> None:
        self._recorder = recorder
        self._trace = trace
        self._graph = graph
        self._loss = trace.tape.node(loss)
        self._tracer = BackwardTracer()
        self.wiring = Wiring(self._loss, trace.loss_calls)

        # Hooks must return None, or autograd takes their result for the gradient.
        def arriving(*args: object) -> None:
            recorder.attempt("loss wiring", self.wiring.receive, *args)  # type: ignore[arg-type]

        def leaving(*args: object) -> None:
            recorder.attempt("origin of a NaN", self._tracer.receive, *args)  # type: ignore[arg-type]

        graph.on_gradients(self.wiring.sequences, arriving)
        if trace.tape.checked:
            graph.after_each(leaving)

    def write(self, samples: SampleLog, objective: int, reached: set[int]) -> None:
        recorder, trace = self._recorder, self._trace
        feeding = set(ancestry([self._loss], lambda node: node.modelled))
        entries = [entry for node, entry in trace.entries.items() if node in feeding]
        samples.wiring(objective, recorder.step, self.wiring.comparisons(), entries)
        teachers: set[int] = set()
        for call in trace.loss_calls.values():
            if call.target.attached:
                teachers |= parameters_behind(call.target) - parameters_behind(call.prediction)
        recorder.emit(Graph(objective, recorder.step, tuple(sorted(teachers))))
        for cut in find_cuts(objective, recorder.step, self._loss, reached):
            recorder.emit(cut)
        for term in find_detached_terms(objective, recorder.step, self._loss, reached, trace.escapes):
            recorder.emit(term)

    def write_layers(self, samples: SampleLog, objective: int, modes: Modes) -> None:
        trace = self._trace
        feeding = {each for each in ancestry([self._loss], lambda node: node.attached) if each.attached}
        outputs, modal, draws = trace.layers.behind(feeding)
        trained = [(model, at) for model, (node, at) in trace.results.items() if node in feeding]
        resting = [(model, at) for model, at in trained if not model.training and _is_trainable(model)]
        sites: tuple[Site, ...] = ()
        for model, places in resting[:1]:
            modal = tuple(dict.fromkeys((*modal, *modal_layers(model, trace.place_of))))
            sites = to_sites((*modes.set_at(model), *places))
        layers = samples.layers(objective, outputs)
        self._recorder.emit(Layers(objective, self._recorder.step, layers, modal, bool(resting), sites, draws))

    def origin(self, objective: int) -> Origin | None:
        if not is_finite(self._loss):
            return trace_forward(objective, self._recorder.step, self._loss)
        return self._tracer.origin(objective, self._recorder.step, self._graph, self._trace.tape)


def _is_trainable(model: nn.Module) -> bool:
    return any(each.requires_grad for each in model.parameters())
