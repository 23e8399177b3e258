"""The Python examples of the manual's two pages on provers run."""

import re
import subprocess
import sys

import pytest
from cases import COQ, LEAN, require
from conftest import ROOT


@pytest.mark.slow
@pytest.mark.parametrize("page", ["environments.md", "language-models.md"])
def test_the_examples_run(page):
    require(LEAN), require(COQ)
    pytest.importorskip("gymnasium", reason='pip install ".[gym]"')
    examples = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)
    assert examples
    subprocess.run([sys.executable, "-c", "\n".join(examples)], check=True)
