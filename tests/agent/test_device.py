"""`lemmata device`, on whatever device there is."""

import os
import re

import pytest
import torch
import torch.nn.functional as F
from conftest import wait_until

from lemmata import Agent, Theory
from lemmata.agent.settings import Shape
from lemmata.cli.main import main
from lemmata.device.utilisation import Utilisation


@pytest.fixture
def device(tmp_path, capsys):
    def run(shape, *options):
        Agent.create(Theory.load("nat-add"), ["hard"], shape, seed=0).save(tmp_path / "0.pt")
        brief = ["--seconds=0.05", "--batch-size=256", "--processes=1"]
        return main(["device", "--agent", str(tmp_path), *brief, *options]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("network", "theory"), [("transformer", "nat-add"), ("portable", "groups")]
)
def test_it_checks_and_times(device, network, theory):
    status, printed, _ = device(Shape(1, 2, 32, network), f"--theory={theory}")
    assert status == 0 and re.search(r"^Attention in \w+: (flash|efficient)_", printed, re.M)
    for subject in ("policy", "value", "conjecturer", "losses", "gradients"):
        assert re.search(rf"^{subject}, fp32 .* ok$", printed, re.M)
    for subject in ("search", "sampling", "training"):
        assert re.search(rf"^{subject}, \w+ +[1-9][\d,]* +(\d+%|unknown)$", printed, re.M)


@pytest.mark.parametrize(
    "spoil", [lambda mixed: mixed.roll(1, dims=1), lambda mixed: mixed * torch.nan]
)
def test_a_wrong_kernel_is_found_in_every_precision(device, monkeypatch, spoil):
    attend = F.scaled_dot_product_attention

    def faulty(*arguments, **options):
        mixed = attend(*arguments, **options)
        return spoil(mixed) if torch.backends.cuda.flash_sdp_enabled() else mixed

    monkeypatch.setattr(F, "scaled_dot_product_attention", faulty)
    status, printed, said = device(Shape(1, 2, 32))
    assert status == 1 and "differ" in said and "Throughput" not in printed
    rows = re.findall(r"^(?:policy|value|conjecturer|gradients), .*", printed, re.M)
    assert rows and all(row.endswith("DIFFERS") for row in rows)


def test_the_uniform_agent_is_refused(device):
    status, _, said = device(None)
    assert status == 2 and "no network" in said


@pytest.mark.parametrize(("printed", "share"), [("40\\n80", 0.6), ("[N/A]", None)])
def test_utilisation_is_the_mean_that_nvidia_smi_gives(tmp_path, monkeypatch, printed, share):
    stand_in, asked = tmp_path / "nvidia-smi", tmp_path / "asked"
    stand_in.write_text(f"#!/bin/sh\necho \"$@\" > {asked}\nprintf '{printed}\\n'\n")
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with Utilisation(["GPU-a", "GPU-b"], cores=1) as utilisation:
        wait_until(asked.exists)
    assert utilisation.share == share and "--id=GPU-a,GPU-b" in asked.read_text()
