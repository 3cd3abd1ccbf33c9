"""What we know about torch functions, by the names under which a tape lists them."""

import functools

from nndoctor.evidence.records import Expects, LossKind

_ALIASES = {
    "rsub": "sub",
    "subtract": "sub",
    "radd": "add",
    "iadd": "add",
    "isub": "sub",
    "rmul": "mul",
    "imul": "mul",
    "multiply": "mul",
    "truediv": "div",
    "rtruediv": "div",
    "rdiv": "div",
    "true_divide": "div",
    "divide": "div",
    "rpow": "pow",
    "rmatmul": "matmul",
    "logsigmoid": "log_sigmoid",
    "hardsigmoid": "hard_sigmoid",
    "special_expit": "sigmoid",
    "special_softmax": "softmax",
    "special_log_softmax": "log_softmax",
    "linalg_vector_norm": "norm",
    "linalg_norm": "norm",
    "array": "numpy",
}


@functools.cache
def plain_name(name: str) -> str:
    """One name for an operation's operator, method, function and in-place form."""
    return "float()" if name == "__float__" else _ALIASES.get(name.strip("_"), name.strip("_"))


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


LOSSES: dict[str, tuple[LossKind, Expects]] = {
    "cross_entropy": ("categorical", "logits"),
    "nll_loss": ("categorical", "log-probabilities"),
    "kl_div": ("divergence", "log-probabilities"),
    "ctc_loss": ("other", "log-probabilities"),
    "binary_cross_entropy": ("binary", "probabilities"),
    "binary_cross_entropy_with_logits": ("binary", "logits"),
    "multilabel_soft_margin_loss": ("binary", "logits"),
    "mse_loss": ("squared", "values"),
    "l1_loss": ("distance", "values"),
    "smooth_l1_loss": ("distance", "values"),
    "huber_loss": ("distance", "values"),
    "gaussian_nll_loss": ("distance", "values"),
}
PRODUCTS = _names("matmul mm bmm mv einsum mul")
"""Either operand may be the weights."""
LAYERS = _names(
    "linear addmm bilinear conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d embedding"
    " embedding_bag lstm gru rnn_tanh rnn_relu lstm_cell gru_cell rnn_tanh_cell rnn_relu_cell"
    " multi_head_attention_forward"
)
NORMALISATIONS = _names("batch_norm layer_norm group_norm instance_norm rms_norm")
REARRANGING = _names(
    "view view_as reshape reshape_as flatten unflatten ravel squeeze unsqueeze permute transpose swapaxes "
    "movedim t T mT"
    " contiguous clone to type type_as float double half bfloat16 cpu cuda"
)
POOLING = _names("avg_pool1d avg_pool2d avg_pool3d adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d")
DROPOUTS = _names("dropout dropout1d dropout2d dropout3d alpha_dropout feature_alpha_dropout")
ACTIVATIONS = _names("relu relu6 sigmoid tanh leaky_relu gelu silu elu selu mish softplus prelu hardswish sin")
DRAWING = _names(
    "rand randn rand_like randn_like randint randint_like randperm normal uniform bernoulli multinomial exponential"
    " gumbel_softmax poisson rrelu"
)
SELECTING = _names("getitem select narrow gather take_along_dim index_select masked_select chunk split unbind")
JOINING = _names("cat concat stack")
AVERAGING = _names("mean sum nanmean nansum norm")
FROM_VALUES = _names("tensor as_tensor asarray new new_tensor")
"""They make a tensor from Python's or NumPy's numbers."""
SHAPE_ONLY = _names(
    "zeros_like ones_like empty_like full_like rand_like randn_like randint_like new_zeros new_ones new_empty new_full"
    " grad"
)
"""Their results owe nothing to the values of their operands."""
FIRST_OPERAND_ONLY = _names("to type_as view_as reshape_as expand_as")
