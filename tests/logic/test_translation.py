"""A random script has just the models in which the goal of its translation is false."""

import itertools
import random
import re

from meanings import COLOURS, FALSE, TRUE, ZERO, Translation, script_holds, trees

from lemmata._peano import convert_file

OPENING = """
(declare-datatypes ((Colour 0) (Box 0))
  (((red) (green) (blue)) ((empty) (full (hue Colour) (lit Bool)))))
(declare-datatype Nat ((zero) (succ (pred Nat))))
(declare-fun g (Bool) Bool)
(declare-const c Colour)
(define-fun twice ((f (=> Colour Colour)) (x Colour)) Colour (@ f (@ f x)))
"""
SORTS = ["Bool", "Bool", "Colour", "Box"]
CONSTANTS = {"Bool": ["true", "false"], "Colour": ["red", "green", "blue"], "Box": ["empty"]}
# Each form with the sorts of its parts. A star stands for one sort, whichever it is.
FORMS = {
    "Bool": [
        *("not Bool", "and Bool Bool", "or Bool Bool", "=> Bool Bool", "=> Bool Bool Bool"),
        *("xor Bool Bool Bool", "= * *", "= * *", "= * * *", "distinct * * *", "g Bool"),
        *("lit Box", "(_ is full) Box", "(_ is red) Colour"),
    ],
    "Colour": ["hue Box", "twice Function Colour"],
    "Box": ["full Colour Bool"],
}


class Author:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.forms = {sort: list(forms) for sort, forms in FORMS.items()}

    def term(self, sort, scope, depth):
        choose, name = self.random.choice, self.random.choice("xyz")
        other = choose(SORTS)

        def part(own, **more):
            return self.term(own, scope | more, depth - 1)

        if sort == "Function":
            return f"(lambda (({name} Colour)) {part('Colour', **{name: 'Colour'})})"
        if depth <= 0 or self.random.random() < 0.15:
            return choose(3 * [each for each in scope if scope[each] == sort] + CONSTANTS[sort])
        match choose(["form"] * 8 + ["ite", "ite", "let", "match", "match", "quantifier"]):
            case "ite":
                return f"(ite {part('Bool')} {part(sort)} {part(sort)})"
            case "let":
                body = part(sort, x=other, y="Bool")
                return f"(let ((x {part(other)}) (y {part('Bool')})) {body})"
            case "match" if other == "Colour":
                cases = f"({choose(CONSTANTS[other])} {part(sort)})"
                return f"(match {part(other)} ({cases} ({name} {part(sort, **{name: other})})))"
            case "match":
                full = part(sort, y="Colour", z="Bool")
                return f"(match {part('Box')} (((full y z) {full}) (empty {part(sort)})))"
            case "quantifier" if sort == "Bool":
                body = part(sort, **{name: other})
                return f"({choose(['forall', 'exists'])} (({name} {other})) {body})"
        form = choose(self.forms[sort]).replace("*", other)
        return "(" + re.sub(r"\b[A-Z]\w+", lambda own: part(own[0]), form) + ")"

    def definition(self, name):
        sort, scope = self.random.choice(SORTS), {"x": "Box", "y": self.random.choice(SORTS)}
        inputs, plain = f"(x Box) (y {scope['y']})", self.term(sort, scope, 3)
        if self.random.random() < 0.6:
            self.forms[sort].append(f"{name} Box {scope['y']}")
            return f"(define-fun {name} ({inputs}) {sort} {plain})"
        # A quantifier would make the recursion a premise about all numbers.
        step = "forall"
        self.forms[sort].append(f"{name} (pred n) Box {scope['y']}")
        while "forall" in step or "exists" in step:
            step = self.term(sort, scope, 2)
        self.forms[sort][-1] = f"{name} (succ (succ zero)) Box {scope['y']}"
        return f"(define-fun-rec {name} ((n Nat) {inputs}) {sort} (ite (= n zero) {plain} {step}))"

    def assertion(self):
        choose, scope = self.random.choice, {"c": "Colour", "x": "Bool"}
        test, value = (self.term("Bool", scope, choose([0, 1, 2])) for _ in range(2))
        call = f"(g {choose(['x', 'x', 'true', 'false'])})"
        fact = choose([f"(= {call} {value})", f"(= {value} {call})", call, f"(not {call})"])
        law = choose([fact, f"(=> {test} {fact})", f"(ite {test} {fact} {value})"])
        claim = f"(forall ((x Bool)) {self.term('Bool', scope, 3)})"
        ground = self.term("Bool", {"c": "Colour"}, 3)
        return f"(assert {choose([f'(forall ((x Bool)) {law})', f'(not {claim})', ground])})"

    def script(self):
        definitions = [self.definition(name) for name in ("f1", "f2")]
        assertions = [self.assertion() for _ in range(self.random.randint(1, 3))]
        return "\n".join([OPENING, *definitions, *assertions, "(check-sat)"])


def models():
    """Lists of models that differ only in the constant, which the goal may take as a variable."""
    places = [("g", TRUE), ("g", FALSE), ("lit", ("empty",)), ("hue", ("empty",))]
    for values in itertools.product([TRUE, FALSE], [TRUE, FALSE], [TRUE, FALSE], COLOURS[:2]):
        model = dict(zip(places, values, strict=True)) | {("pred", ZERO): ZERO}
        yield [model | {("c",): colour} for colour in COLOURS]


def compare(script, path):
    """Whether the script holds, for each list of models."""
    path.write_text(script)
    commands = trees(script)
    whole, needed = (Translation(convert_file(path, keep)) for keep in (True, False))
    verdicts = [any(script_holds(commands, model) for model in alike) for alike in models()]
    assert verdicts == [any(map(whole.has_counterexample, alike)) for alike in models()], script
    assert any(verdicts) == any(map(needed.has_counterexample, itertools.chain(*models()))), script
    return verdicts


def test_a_script_and_its_translation_have_the_same_models(tmp_path):
    scripts = (Author(seed).script() for seed in range(50))
    verdicts = [each for script in scripts for each in compare(script, tmp_path / "random.smt2")]
    assert 0.2 < sum(verdicts) / len(verdicts) < 0.8
