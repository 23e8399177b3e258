"""A goal's verdict as a line of JSON, and for people."""

import json
import textwrap

from lemmata.logic.scripts import script_text
from lemmata.prover.results import SearchResult


def json_line(name: str, result: SearchResult, **more: object) -> str:
    row = {
        "name": name,
        "statement": result.statement,
        "status": result.status,
        "expansions": result.expansions,
        "seconds": round(result.seconds, 4),
        "proof": result.proof,
        "counterexample": result.counterexample,
        "error": result.error,
        "assumed": result.assumed,
    }
    return json.dumps(row | more)


def verdict_text(name: str, result: SearchResult) -> str:
    # A counterexample names them itself.
    names = "" if result.counterexample else ", ".join(result.assumed)
    note = f"\n    /* assumed, since termination is not shown: {names} */" if names else ""
    return _verdict(name, result) + note


def _verdict(name: str, result: SearchResult) -> str:
    if result.counterexample:
        return f"{name}: refuted\n{textwrap.indent(result.counterexample, 4 * ' ')}"
    reason = f" ({result.stop.replace('_', ' ')})" if result.status == "unknown" else ""
    head = (
        f"{name}: {result.status}{reason} after {result.expansions} expansions, "
        f"{result.seconds:.2f} s"
    )
    body = result.error or script_text(result.proof or [], depth=1)
    return f"{head}\n{body}".rstrip()
