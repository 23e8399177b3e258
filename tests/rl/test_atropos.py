"""The environment between Atropos's real API server and a scripted model, both on loopback."""

import asyncio
import itertools
import json
import socket
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from chat import save_tokenizer
from conftest import program, read, wait_until

from lemmata import InputError
from lemmata.cli.main import main
from lemmata.rl import Verifier

pytestmark = pytest.mark.slow

GOOD, BAD = "Here:\n```lean\nexact ⟨rfl, rfl⟩\n```", "```lean\nsorry\n```"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A tokenizer of bytes with a chat template, and a set of problems."""
    program("lean", "Lean 4")
    pytest.importorskip("atroposlib", reason='pip install ".[atropos]"')
    folder = tmp_path_factory.mktemp("rl")
    tokenizer = save_tokenizer(folder)
    splits = {"train_a": "train", "train_b": "train", "test_a": "test", "test_b": "test"}
    rows = [
        {"name": name, "split": split, "formal_statement": f"theorem {name} : {n} = {n} ∧ 0 = 0"}
        for n, (name, split) in enumerate(splits.items())
    ]
    rows.append(
        {"name": "real", "formal_statement": "theorem r : True", "header": "import Mathlib"}
    )
    (folder / "set.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder, tokenizer


@pytest.fixture(scope="module")
def verifier(files):
    """Every environment here gets this one, which spares each a start of Lean."""
    with Verifier(jobs=1) as shared, pytest.MonkeyPatch.context() as patch:
        patch.setattr("lemmata.rl.atropos.Verifier", lambda **_: shared)
        patch.setattr(shared, "close", lambda: None)
        yield shared


def listed(pieces):
    """As OpenAI's API gives log-probabilities. That of a piece is minus its first byte."""
    entries = [
        {"token": piece.decode(errors="replace"), "bytes": list(piece), "logprob": -piece[0]}
        for piece in pieces
    ]
    return {"content": entries}


def bytewise(text):
    return listed([*(bytes([byte]) for byte in text.encode()), b"</s>"])


def choices(*replies, logprobs=bytewise):
    def choice(text, reason="stop"):
        message = {"role": "assistant", "content": text}
        return {"message": message, "finish_reason": reason, "logprobs": logprobs(text or "")}

    return 200, {"choices": [choice(*r) if isinstance(r, tuple) else choice(r) for r in replies]}


def in_turns(request, logprobs=bytewise):
    replies = itertools.islice(itertools.cycle([GOOD, BAD]), request["n"])
    return choices(*replies, logprobs=logprobs if request.get("logprobs") else lambda _: None)


class Model(ThreadingHTTPServer):
    """Gives the scripted responses first, and then what `answer` makes of each request."""

    def __init__(self):
        self.script, self.answer, self.requests, self.keys = [], in_turns, [], set()
        self.paths = set()
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server
        model.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        model.paths.add(self.path)
        model.keys.add(self.headers["Authorization"])
        status, body = model.script.pop(0) if model.script else model.answer(model.requests[-1])
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model(monkeypatch, verifier):
    monkeypatch.setattr("lemmata.rl.sampling._FIRST_WAIT_SECONDS", 0.01)
    with Model() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def options(model, files):
    folder, _ = files
    paths = ["--tokenizer", str(folder), "--problems", str(folder / "set.jsonl")]
    return ["--base-url", model.url, "--model", "scripted", "--jobs", "1", *paths]


def environment(model, files, **settings):
    from atroposlib.envs.base import APIServerConfig

    from lemmata.rl.atropos import LeanProofConfig, LeanProofEnv

    paths = {"tokenizer_name": str(files[0]), "problems": str(files[0] / "set.jsonl")}
    server = APIServerConfig(base_url=model.url, model_name="scripted")
    return LeanProofEnv(LeanProofConfig(jobs=1, **paths, **settings), [server])


def call(url, body=None):
    data = body and json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.load(response)
    except OSError:
        return None


@pytest.fixture
def api_url(files):
    """The server that `run-api` runs."""
    import uvicorn
    from atroposlib.api import app

    server = uvicorn.Server(uvicorn.Config(app, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as threads:
        threads.submit(server.run, [listener])
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True


def loaded(batch):
    """The labels, temperatures and log-probabilities that Atropos's example trainer gets."""
    from example_trainer.data import pad_data_to_good_offset

    groups = [{"overrides": None} | json.loads(json.dumps(group)) for group in batch]
    _, labels, _, temperatures, logprobs = pad_data_to_good_offset({"batch": groups}, 100)
    return labels[0], temperatures[0], logprobs and logprobs[0]


def test_a_trainer_gets_a_batch_that_it_can_load(model, files, command, api_url, caplog):
    url, tokenizer = api_url, files[1]
    model.script = [(500, {"error": {"message": "exact ⟨rfl, rfl⟩"}})]
    trainer = {"wandb_group": "g", "wandb_project": "p", "batch_size": 8, "max_token_len": 400}
    trainer |= {
        "checkpoint_dir": "",
        "save_checkpoint_interval": -1,
        "starting_step": 0,
        "num_steps": 9,
    }
    wait_until(lambda: call(f"{url}/register", trainer))
    call(f"{url}/batch")
    more = ["--api-url", url, "--steps", 2, "--temperature", 0.5]
    with ThreadPoolExecutor() as threads:
        serving = threads.submit(command, "serve", *options(model, files), *more)
        batch = wait_until(lambda: call(f"{url}/batch")["batch"] or serving.done())
        wait_until(lambda: call(f"{url}/batch") and serving.done())
    assert serving.result()["groups"] >= 2 and "1 of 5 statements do not elaborate" in caplog.text
    labels, temperatures, logprobs = loaded(batch)
    for row, values, answer in zip(labels, logprobs, [GOOD, BAD] * 4, strict=True):
        assert values[row != -100].tolist() == [-byte for byte in f"{answer}<".encode()]
        assert set(values[row == -100].tolist()) == {1}
    assert temperatures.flatten().tolist() == [0.5] * 8
    assert len(batch) == 2
    for group in batch:
        assert group["scores"] == [1, 0, 1, 0]
        rows = zip(group["tokens"], group["masks"], group["messages"], [GOOD, BAD] * 2, strict=True)
        for tokens, mask, messages, answer in rows:
            start = mask.count(-100)
            assert mask == [-100] * start + tokens[start:] and len(tokens) < 400
            assert tokenizer.decode(tokens[start:]) == f"{answer}</s>"
            prompt = tokenizer.decode(tokens[:start])
            assert prompt == f"<s>user\n{messages[0]['content']}</s>\n<s>assistant\n"
            assert "theorem train_" in prompt and messages[1]["content"] == answer
    assert all(0 < request["max_tokens"] < 400 for request in model.requests)


def collect(env):
    return asyncio.run(env.collect_trajectories(env.train[0]))[0]


def test_log_probabilities_are_matched_to_tokens_or_not_sent(model, files):
    def by_words(text):
        return listed(word.encode() for word in text.splitlines(keepends=True))

    env, tokenizer = environment(model, files), files[1]
    model.answer = lambda request: in_turns(request, by_words)
    labels, _, logprobs = loaded([collect(env)])
    is_trained = labels[0] != -100
    assert tokenizer.decode(labels[0][is_trained]) == GOOD
    assert logprobs[0][is_trained].sum() == pytest.approx(-sum(b"H`e`"))

    def numbered(request):
        status, body = in_turns(request, lambda _: listed([b"a", b"b"]))
        return status, {"choices": [each | {"token_ids": [7, 8]} for each in body["choices"]]}

    model.answer = numbered
    assert [token for token in collect(env)["masks"][0] if token != -100] == [7, 8]
    model.answer = lambda request: in_turns(request, lambda _: by_words("other words"))
    assert collect(env) is None and env.counts["unaligned_groups"] == 1


def test_a_server_without_log_probabilities_still_serves(model, files, caplog):
    refusal = 422, {"detail": "Unsupported fields in the request: {'logprobs'}"}
    model.answer = lambda request: refusal if "logprobs" in request else in_turns(request)
    group = collect(environment(model, files))
    assert group["scores"] == [1, 0, 1, 0] and loaded([group])[2] is None
    assert "no log-probabilities" in caplog.text


def test_the_example_trainers_own_server(model, files):
    tokens = [*files[1].encode(GOOD, add_special_tokens=False), files[1].eos_token_id]
    reply = {"text": GOOD, "finish_reasons": "stop", "logprobs": [[{n: -0.5}] for n in tokens]}
    model.script = [(200, {"text": [GOOD]})]
    model.answer = lambda request: (
        200,
        {key: [each] * request["n"] for key, each in reply.items()},
    )
    group = collect(environment(model, files, server_api="generate"))
    prompt = model.requests[-1]["prompt"]["prompt_token_ids"]
    assert model.paths == {"/generate"} and group["tokens"] == [prompt + tokens] * 4
    assert group["inference_logprobs"] == [[1] * len(prompt) + [-0.5] * len(tokens)] * 4


def test_only_whole_replies_are_scored(model, files, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "paid")
    model.script = [
        (429, {"error": {"message": GOOD}}),
        (200, {"error": GOOD}),
        (200, "not JSON"),
        choices((GOOD, "length"), "", None, (GOOD, "error")),
        choices(BAD),
        choices(GOOD, BAD, BAD),
    ]
    env = environment(model, files)
    assert collect(env)["scores"] == [0, 1, 0, 0]
    assert [request["n"] for request in model.requests] == [4, 4, 4, 4, 4, 3]
    expected = {
        "failed_requests": 3,
        "cut_off_replies": 1,
        "empty_replies": 2,
        "short_responses": 2,
    }
    assert expected.items() <= env.counts.items() and model.keys == {"Bearer none"}


def test_a_group_is_whole_or_dropped_and_counted(model, files):
    env = environment(model, files, retries=2)

    async def scores(answer, problem=env.train[0]):
        model.answer = answer
        group, _ = await env.collect_trajectories(problem)
        return group and group["scores"]

    async def in_order():
        assert await scores(lambda _: (503, {})) is None and len(model.requests) == 3
        assert await scores(lambda r: choices(*[(GOOD, "length")] * r["n"])) is None
        assert await scores(in_turns, env.train[-1]) is None
        assert await scores(lambda _: choices(GOOD)) == [1] * 4
        assert await scores(lambda r: choices(BAD) if r["n"] == 1 else (400, {})) == [0] * 4
        env.max_token_len = 20
        assert await scores(in_turns) is None

    asyncio.run(in_order())
    dropped = {"incomplete_groups": 2, "unverified_groups": 1, "too_long_groups": 1, "groups": 2}
    assert dropped.items() <= env.counts.items()


@pytest.fixture
def command(capsys, monkeypatch):
    """Runs `lemmata rl` here, which spares importing Atropos again."""
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("logging.basicConfig", lambda **_: None)

    def run(*arguments):
        status, printed = main(["rl", *map(str, arguments)]), capsys.readouterr()
        return json.loads(printed.out.splitlines()[-1]) if status == 0 else printed.err

    return run


def test_evaluation_is_pass_at_k_on_the_held_out_split(model, files, command, tmp_path):
    def answer(request):
        is_known = "test_a" in request["messages"][0]["content"]
        return choices(GOOD if is_known else BAD, BAD, (GOOD, "length"), "")

    model.answer, more = answer, ["--output", tmp_path, "--extra-body", '{"top_k": 5}']
    summary = command("evaluate", *options(model, files), "--samples", 4, *more)
    assert [summary[f"pass@{k}"] for k in (1, 2, 4)] == pytest.approx([0.125, 0.25, 0.5])
    assert summary["problems"] == len(model.requests) == 2
    assert summary["repeated_replies"] == 1 and model.requests[0]["top_k"] == 5
    assert {each["name"] for each in read(tmp_path / "samples.jsonl")} == {"test_a", "test_b"}


def test_process_writes_groups_and_a_wandb_table(model, files, command, tmp_path, monkeypatch):
    import wandb

    for name in ("DIR", "DATA_DIR", "CACHE_DIR", "CONFIG_DIR"):
        monkeypatch.setenv(f"WANDB_{name}", str(tmp_path))
    monkeypatch.setenv("WANDB_MODE", "offline")
    monkeypatch.setenv("WANDB_ERROR_REPORTING", "false")
    output = tmp_path / "groups.jsonl"
    try:
        summary = command(
            "process", *options(model, files), "--steps", 3, "--output", output, "--wandb"
        )
    finally:
        wandb.teardown()
    assert summary["pass_rate"] == 0.5 and [g["scores"] for g in read(output)] == [[1, 0, 1, 0]] * 3
    table = read(next(tmp_path.rglob("rollouts*.table.json")))
    assert {(row[2], row[3]) for row in table["data"]} == {(GOOD, 1), (BAD, 0)}


@pytest.mark.parametrize(
    ("mode", "more", "reason"),
    [
        ("process", [], "gives no replies"),
        ("evaluate", [], "no problem could be evaluated"),
        ("evaluate", ["--base-url", ""], "base_url"),
        ("evaluate", ["--problems", "missing.jsonl"], "missing.jsonl"),
        ("evaluate", ["--set", "group_sise=2"], "did you mean `group_size`"),
        ("evaluate", ["--temperature", "-1"], "temperature=-1"),
    ],
)
def test_mistakes_are_named(mode, more, reason, model, files, command, tmp_path):
    model.answer = lambda _: (404, {"error": {"message": "no such model"}})
    assert reason in command(mode, *options(model, files), "--output", tmp_path / "out", *more)


def test_no_server_is_chosen_by_default(files, command, capsys):
    from lemmata.rl.atropos import LeanProofEnv

    with pytest.raises(InputError, match="base_url"):
        LeanProofEnv(*LeanProofEnv.config_init())
    with pytest.raises(SystemExit):
        command("serve")
    assert "required: --base-url" in capsys.readouterr().err
