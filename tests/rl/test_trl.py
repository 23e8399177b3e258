"""The example under TRL's real trainer, with a model small enough to make here."""

import json
import runpy

import pytest
import torch
from chat import save_tokenizer
from conftest import ROOT, program, read

pytestmark = pytest.mark.slow


def save_guesser(folder):
    """It knows only the replies `h` and `k`, and gives each half of the time."""
    from transformers import LlamaConfig, LlamaForCausalLM

    tokenizer = save_tokenizer(folder)
    guesses, end = tokenizer.convert_tokens_to_ids(["h", "k"]), tokenizer.eos_token_id
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = LlamaConfig(vocab_size=len(tokenizer), num_hidden_layers=1, eos_token_id=end, **sizes)
    model = LlamaForCausalLM(config)
    with torch.no_grad():
        for weights in (model.model.embed_tokens.weight, model.lm_head.weight):
            weights.zero_()
        model.model.embed_tokens.weight[:, 0] = 1
        model.model.embed_tokens.weight[guesses, 0] = -1
        model.lm_head.weight[guesses, 0], model.lm_head.weight[end, 0] = 10, -10
    model.save_pretrained(folder)


def test_grpo_takes_gradients_from_the_verdicts(tmp_path, monkeypatch, capsys):
    program("lean", "Lean 4")
    pytest.importorskip("trl", reason='pip install ".[trl]"')
    save_guesser(tmp_path)
    row = {"split": "train", "formal_statement": "theorem t (p q : Prop) (h : p) (k : q) : p"}
    (tmp_path / "set.jsonl").write_text(json.dumps(row))
    command = [ROOT / "examples/train_grpo.py", tmp_path, "--steps", "2"]
    command += ["--group-size", "16", "--problems", tmp_path / "set.jsonl", "--output", tmp_path]
    monkeypatch.setattr("sys.argv", list(map(str, command)))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr("datasets.config.HF_HUB_OFFLINE", True)
    # Here, and not in a process of its own, which would import torch and transformers again.
    runpy.run_path(str(command[0]))["main"]()
    assert "of 32 answers were proofs" in capsys.readouterr().out
    steps = read(tmp_path / "checkpoint-2" / "trainer_state.json")["log_history"]
    assert len(steps) == 2
    for step in steps:
        assert 0 < step["rewards/lean_proof/mean"] == step["lean/valid"] < 1
        assert step["grad_norm"] > 0
