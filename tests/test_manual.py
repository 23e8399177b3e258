"""The manual's examples run, and its tables and links match the product."""

import re
import subprocess
import sys

import pytest
import yaml
from conftest import ROOT, configured, program
from omegaconf import OmegaConf

from lemmata.run.config.keys import known_keys


def blocks(page, *languages):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```(?:{'|'.join(languages)})\n(.*?)^```", text, re.M | re.S)


def type_commands(page, folder):
    script = "".join(blocks(page, "sh")).replace(" && ", "\n")
    typed = subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True, text=True)
    assert typed.returncode == 0, typed.stdout + typed.stderr
    return typed.stdout


@pytest.mark.slow
def test_writing_a_theory(tmp_path):
    program("lean", "Lean 4"), program("coqc", "Coq")
    for content in blocks("theories.md", "peano", "text"):
        (tmp_path / content.split()[1]).write_text(content)
    printed = type_commands("theories.md", tmp_path)
    assert "small: proved" in printed and "mirror_twice: ok" in printed
    assert "'Peano.mirror_twice' depends on axioms" in printed and "Axioms:" in printed


@pytest.mark.slow
def test_the_problems_page(tmp_path):
    (tmp_path / "forks.smt2").write_text(*blocks("problems.md", "smt2"))
    printed = type_commands("problems.md", tmp_path)
    assert printed.startswith(*blocks("problems.md", "peano")) and "goal: ok" in printed


@pytest.mark.slow
def test_the_programs_page(tmp_path):
    program("lean", "Lean 4")
    for content in blocks("programs.md", "peano"):
        (tmp_path / content.split()[1]).write_text(content)
    printed = type_commands("programs.md", tmp_path)
    assert "rev_rev: proved" in printed and "rev_same: refuted" in printed
    assert "rev_rev: ok" in printed and "twice: ok" in printed and "sorryAx" not in printed


@pytest.mark.slow
def test_the_solving_page(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    printed = type_commands("solving.md", tmp_path)
    assert blocks("solving.md", "text")[0].strip() in printed and "correct: ok" in printed
    assert "(= (rev (rev 'a)) 'a)" in printed
    command = [sys.executable, "-c", *blocks("solving.md", "python")]
    assert subprocess.check_output(command, cwd=tmp_path).startswith(b"proved [")


@pytest.mark.slow
def test_the_commands_page(tmp_path):
    printed = type_commands("commands.md", tmp_path)
    assert "1 of 1 proofs hold" in printed and "statement: refuted" in printed
    [example] = blocks("commands.md", "python")
    assert b"induct on" in subprocess.check_output([sys.executable, "-c", example])


def test_the_saturation_page(capsys):
    exec(*blocks("saturation.md", "python"), {})
    assert capsys.readouterr().out.strip() == "".join(blocks("saturation.md", "text")).strip()


@pytest.mark.slow
def test_the_plug_ins_page(tmp_path):
    script, network = blocks("plugins.md", "python")
    (tmp_path / "my_networks.py").write_text(network)
    script += """
import my_networks
from lemmata import Agent
from lemmata.agent.settings import Shape
from lemmata.posing.sampling import sample
agent = Agent.create(run.agent.theory, ["hard"], Shape(1, 2, 8, "attention-only"), 0)
print(len(sample(agent.theory, agent, 7, seed=0)))
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert [line[:3] for line in printed.splitlines()] == ["0 {", "1 {", '["[', "7"]


def test_every_config_key_is_listed_with_its_default():
    page = (ROOT / "docs" / "configuration.md").read_text()
    rows = re.findall(r"^\| `(?!bootstrap)([\w.]+)` \| `?(.*?)`? \|", page, re.M)
    config = OmegaConf.structured(configured().config)
    assert {key: yaml.safe_load(default) for key, default in rows} == {
        key: OmegaConf.select(config, key) for key in known_keys()
    }


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.is_file(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
