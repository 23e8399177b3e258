"""The check that keeps rings of imports out of the Rust crates."""

import subprocess
import sys

import pytest
from conftest import ROOT


@pytest.mark.parametrize(
    ("last", "ring"),
    [
        ("// use crate::a;\n#[cfg(test)]\nmod tests { use crate::a::A; }", None),
        ("use crate::{a::A, d};", "b::c imports a"),
        ("fn f() { super::g() }", "b::c imports b"),
    ],
)
def test_a_ring_is_found_and_named(tmp_path, last, ring):
    files = {
        "lib.rs": "",
        "a.rs": "use crate::b::c::C;",
        "b/mod.rs": "",
        "b/c.rs": last,
        "d.rs": "",
    }
    (tmp_path / "b").mkdir()
    for name, code in files.items():
        (tmp_path / name).write_text(code)
    command = [sys.executable, ROOT / ".ci" / "rust_rings.py", tmp_path]
    checked = subprocess.run(command, capture_output=True, text=True)
    assert checked.returncode == bool(ring) and (ring or "") in checked.stderr
