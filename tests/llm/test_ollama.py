"""A real, tiny model on a real Ollama server. Its replies have the right shape, if little else."""

import json
import os
import shutil
import socket
import subprocess
import time

import httpx
import pytest

from agentlife.sim.history.journal import Journal
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.minds.llm.gateway import Gateway
from agentlife.sim.minds.llm.mind import LlmMind
from agentlife.sim.minds.llm.settings import ModelSettings
from agentlife.sim.runs.config import save_table
from tests.llm.scenes import QUESTIONS, memories
from tests.support.hosts import COMMAND, cli

pytestmark = [pytest.mark.real, pytest.mark.timeout(1800)]

WEIGHTS = os.environ.get("OLLAMA_TEST_WEIGHTS", "HuggingFaceTB/SmolLM2-135M-Instruct")
FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
MODEL = "ollama/tiny"
MODELFILE = '''FROM {folder}
TEMPLATE """{{{{- range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER stop "<|im_end|>"
PARAMETER seed 1
PARAMETER temperature 0.5
PARAMETER num_thread {threads}
'''


def weights(folder):
    """Ollama does not follow the links in Hugging Face's cache, so the files are copied."""
    from huggingface_hub import hf_hub_download

    folder.mkdir()
    for name in FILES:
        shutil.copy(hf_hub_download(WEIGHTS, name), folder / name)
    return folder


def answers(address):
    try:
        return httpx.get(address, trust_env=False).is_success
    except httpx.TransportError:
        return False


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    if not shutil.which("ollama"):
        pytest.skip("ollama is not on PATH")
    home = tmp_path_factory.mktemp("ollama")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{free.getsockname()[1]}"
    own = {"HOME": str(home), "OLLAMA_MODELS": str(home / "models"), "OLLAMA_HOST": host}
    environment = os.environ | own | {"OLLAMA_NO_CLOUD": "1"}
    threads = max(1, (os.cpu_count() or 2) // 2)
    (home / "Modelfile").write_text(MODELFILE.format(folder=weights(home / "w"), threads=threads))
    with (home / "log").open("w") as log:
        server = subprocess.Popen(["ollama", "serve"], env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while not answers(f"http://{host}"):
            assert server.poll() is None and time.monotonic() < deadline, (home / "log").read_text()
            time.sleep(0.2)
        create = ["ollama", "create", "tiny", "-f", home / "Modelfile"]
        subprocess.run(create, env=environment, check=True, capture_output=True)
        yield f"http://{host}"
    finally:
        server.terminate()
        server.wait()
        shutil.rmtree(home)


def test_doctor_tells_a_working_model_from_a_missing_one(ollama):
    working = cli("doctor", "--model", MODEL, "--api-base", ollama)
    assert f"{MODEL} answered a real" in working.stdout
    missing = cli("doctor", "--model", "ollama/absent", "--api-base", ollama)
    assert missing.exit_code == 1
    assert "ollama pull absent" in missing.stdout


def test_each_kind_of_question_is_put_to_it(ollama, tmp_path):
    """Run it with -s to read the prompts and the replies."""
    settings = ModelSettings(name=MODEL, api_base=ollama, timeout=900)
    minds = {}
    with Journal.create(tmp_path / "run") as journal:
        mind = LlmMind(Gateway(settings, journal.exchanges), BuiltinMind())
        for kind, question in QUESTIONS.items():
            answer = mind.answer(question, memories())
            minds[kind] = answer.mind
            for exchange in map(journal.exchanges.find, answer.exchanges):
                print(f"\n=== {kind}\n{exchange.request}\n[reply]\n{exchange.reply}")
                assert exchange.reply.lstrip().startswith("{")
                assert exchange.prompt_tokens > 100
            print(f"=== {kind}: {answer.mind} {answer.fallback_reason}")
    assert list(minds.values()).count("llm") > len(minds) / 2, minds


@pytest.mark.parametrize(("role", "mind"), [([], "picked"), (["--model-role", "write"], "llm")])
def test_it_lives_a_little_through_the_real_command(ollama, tmp_path, role, mind):
    folder = tmp_path / "run"
    save_table("model", {"timeout": 900})
    flags = ["--model", MODEL, "--api-base", ollama, "--run-dir", folder, "--concurrency", "1"]
    subprocess.run([*COMMAND, "run", "studio", "--hours", "1", *flags, *role], check=True)
    events = map(json.loads, cli("log", folder, "--json").stdout.splitlines())
    minds = {event["mind"] for event in events if event["kind"] == "action_started"}
    assert minds & {"llm", "picked"} == {mind}
