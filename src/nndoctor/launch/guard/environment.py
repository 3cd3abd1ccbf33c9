"""The variables that switch trackers off, and that say where caches lie."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from nndoctor.launch.guard.policy import within
from nndoctor.launch.guard.view import View

_TRACKERS_OFF = {
    "WANDB_MODE": "disabled",
    "DISABLE_MLFLOW_INTEGRATION": "TRUE",
    "MLFLOW_ALLOW_FILE_STORE": "true",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "COMET_AUTO_LOG_DISABLE": "1",
    "COMET_START_ONLINE": "0",
    "NEPTUNE_MODE": "offline",
    "CLEARML_OFFLINE_MODE": "1",
    "SWANLAB_MODE": "disabled",
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
}
# Where each lies in the home folder, unless its variable says otherwise.
_CACHES = {
    "TORCH_HOME": ".cache/torch",
    "TORCH_EXTENSIONS_DIR": ".cache/torch_extensions",
    "HF_HOME": ".cache/huggingface",
    "KERAS_HOME": ".keras",
    "TRITON_CACHE_DIR": ".triton/cache",
    "CUDA_CACHE_PATH": ".nv/ComputeCache",
    "SCIKIT_LEARN_DATA": "scikit_learn_data",
    "TFDS_DATA_DIR": "tensorflow_datasets",
}
_SHARED_BY_TOOLS = {"XDG_CACHE_HOME": ".cache", "XDG_CONFIG_HOME": ".config"}
_ONLY_IF_SET = (
    "HF_HUB_CACHE",
    "HF_DATASETS_CACHE",
    "HF_MODULES_CACHE",
    "HUGGINGFACE_HUB_CACHE",
    "TRANSFORMERS_CACHE",
    "TORCHINDUCTOR_CACHE_DIR",
    "JAX_COMPILATION_CACHE_DIR",
    "TFHUB_CACHE_DIR",
    "NUMBA_CACHE_DIR",
    "MPLCONFIGDIR",
    "JOBLIB_TEMP_FOLDER",
)


def without_trackers(environment: Mapping[str, str], temporary: Path, *, network: bool) -> dict[str, str]:
    variables = _TRACKERS_OFF | {
        "MLFLOW_TRACKING_URI": (temporary / "mlruns").as_uri(),
        "WANDB_DIR": str(temporary),
        "COMET_OFFLINE_DIRECTORY": str(temporary),
        "CLEARML_CACHE_DIR": str(temporary),
    }
    # The hub has one switch for downloads and uploads, so `--allow-network` alone does not turn it on.
    if network and environment.get("HF_HUB_OFFLINE") == "0":
        del variables["HF_HUB_OFFLINE"]
    return variables


def writable_caches(sources: Sequence[Path]) -> list[Path]:
    """Only in their usual places: a variable can point anywhere, and often points at a folder of the user's own."""
    home = Path.home().resolve()
    folders = [(home / usual).resolve() for usual in _CACHES.values()]
    return [each for each in folders if each.is_dir() and not any(own.is_relative_to(each) for own in (home, *sources))]


def cache_variables(environment: Mapping[str, str], writable: Sequence[Path], view: View) -> dict[str, str]:
    """Any other cache is used through the view, where it can be read and seems to take writes."""
    places = {name: Path.home() / usual for name, usual in (_CACHES | _SHARED_BY_TOOLS).items()}
    if shared := environment.get("XDG_CACHE_HOME"):
        places |= {name: Path(shared, Path(usual).name) for name, usual in _CACHES.items() if ".cache/" in usual}
    for name in (*places, *_ONLY_IF_SET):
        if (value := environment.get(name)) and "://" not in value:
            places[name] = Path(value).expanduser()
    real = {name: place.resolve() for name, place in places.items()}
    return {name: str(path if within(path, writable) else view.of(path)) for name, path in real.items()}
