"""The embedder's process: `python -m agentlife.sim.memory.worker MODEL STORE`."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from agentlife.sim.memory.encoder import Encoder
from agentlife.sim.memory.stock_cache import StockCache
from agentlife.sim.memory.transformer import Model
from agentlife.sim.memory.worker_messages import Message, receive, send
from agentlife.sim.proxies import prepare_proxies

_ENVIRONMENT = {
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # Matrix products then give the same bits for any size of batch and any number of threads.
    "MKL_CBWR": "AUTO,STRICT",
    "TOKENIZERS_PARALLELISM": "false",
    "TRANSFORMERS_VERBOSITY": "error",
}
_REACH_SECONDS = 10


class _NoModel(Exception):
    """The model cannot be had, for a reason that is worded for the user."""


def main(name: str, folder: str) -> None:
    for variable, value in _ENVIRONMENT.items():
        os.environ.setdefault(variable, value)
    prepare_proxies(os.environ.get("HF_ENDPOINT", ""))
    # Whatever a library prints must not land among the messages.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    requests: SimpleQueue[Message | None] = SimpleQueue()
    serving = threading.Event()
    threading.Thread(target=_listen, args=(requests, serving), daemon=True).start()
    try:
        _serve(name, Path(folder) if folder else None, requests, replies, serving)
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        send(replies, Message("failed", note=cause))
    finally:
        os._exit(0)  # Unloading torch takes seconds, and nothing is left to save.


def _listen(requests: SimpleQueue[Message | None], serving: threading.Event) -> None:
    while message := receive(sys.stdin.buffer):
        requests.put(message)
    if not serving.is_set():
        os._exit(0)
    requests.put(None)


def _serve(
    name: str,
    folder: Path | None,
    requests: SimpleQueue[Message | None],
    replies: IO[bytes],
    serving: threading.Event,
) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # the encoder has threads of its own
    model = Model(_load(name, lambda note: send(replies, Message("status", note=note))))
    dimensions = model.dimensions

    from agentlife.sim.memory.store import VectorStore
    from agentlife.sim.memory.worker_service import Service

    store = VectorStore(folder, name, dimensions)
    cache = StockCache(name, model.fingerprint(), 2 * dimensions)
    serving.set()
    send(replies, Message("ready", dimensions=dimensions))
    service = Service(store, cache, Encoder(model))
    try:
        while request := requests.get():
            if reply := service.answer(request):
                send(replies, reply)
    finally:
        store.close()


def _load(name: str, report: Callable[[str], None]) -> Any:
    local = Path(name).is_dir()
    if not local and "/" not in name:
        name = f"sentence-transformers/{name}"
    if not local and not _cached(name):
        _check_hub(name)

    from sentence_transformers import SentenceTransformer

    try:
        return SentenceTransformer(name, device="cpu", local_files_only=True)
    except (OSError, ValueError, TypeError):  # the last comes of a download that was cut short
        if local:
            raise
    _check_hub(name)
    done = threading.Event()
    watcher = threading.Thread(target=_report_download, args=(name, report, done))
    watcher.start()
    try:
        return SentenceTransformer(name, device="cpu")
    finally:
        done.set()
        watcher.join()


def _cache_folder(name: str) -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    root = os.environ.get("SENTENCE_TRANSFORMERS_HOME") or HF_HUB_CACHE
    return Path(root) / f"models--{name.replace('/', '--')}"


def _cached(name: str) -> bool:
    return any(_cache_folder(name).glob("snapshots/*/config.json"))


def _check_hub(name: str) -> None:
    """Fail at once and with the true cause, where a download would retry for minutes."""
    from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_url

    if constants.HF_HUB_OFFLINE:
        raise _NoModel("it is not downloaded yet, and HF_HUB_OFFLINE is set")
    try:
        get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=_REACH_SECONDS)
    except errors.HFValidationError as error:
        raise _NoModel("that is neither a folder nor a model's name") from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        missing = "has no public model of that name" if status in (401, 404) else "refused it"
        raise _NoModel(f"{constants.ENDPOINT} {missing} (HTTP {status})") from error
    except Exception as error:
        raise _NoModel(
            f"it is not downloaded yet, and {constants.ENDPOINT} cannot be reached ({error})"
        ) from error


def _report_download(name: str, report: Callable[[str], None], done: threading.Event) -> None:
    blobs = _cache_folder(name) / "blobs"
    while not done.wait(0.5):
        try:
            size = sum(file.stat().st_size for file in blobs.iterdir())
        except OSError:
            size = 0
        report(f"downloading {name.rpartition('/')[2]}: {size / 1e6:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
