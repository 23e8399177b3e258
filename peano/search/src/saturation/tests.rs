use std::array::from_fn;

use peano_syntax::Document;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::{Derived, Saturation};
use crate::api::Engine;
use crate::fixture::{GROUPS, LOGIC, NAT, ZERO_ADD, engine};
use crate::proof::Line;

const EQUALITY: &str = "= : [('t : type) -> 't -> 't -> prop].";

const RINGS: &str = "R : type. 0 : R. + : [R -> R -> R]. * : [R -> R -> R]. - : [R -> R].
    add_assoc : (= (+ (+ 'x 'y) 'z) (+ 'x (+ 'y 'z))).
    add_comm : (= (+ 'x 'y) (+ 'y 'x)).
    add_zero : (= (+ 'x 0) 'x).
    add_neg : (= (+ 'x (- 'x)) 0).
    mul_assoc : (= (* (* 'x 'y) 'z) (* 'x (* 'y 'z))).
    left : (= (* 'x (+ 'y 'z)) (+ (* 'x 'y) (* 'x 'z))).
    right : (= (* (+ 'x 'y) 'z) (+ (* 'x 'z) (* 'y 'z))).";

const JOINS: &str = "T : type. le : [T -> T -> prop]. + : [T -> T -> T].
    refl : (le 'a 'a).
    trans : [(le 'a 'b) -> (le 'b 'c) -> (le 'a 'c)].
    anti : [(le 'a 'b) -> (le 'b 'a) -> (= 'a 'b)].
    left : (le 'a (+ 'a 'b)).
    right : (le 'b (+ 'a 'b)).
    least : [(le 'a 'c) -> (le 'b 'c) -> (le (+ 'a 'b) 'c)].";

const SETS: &str = "import \"std/logic.p\".
    E : type. S : type. in : [E -> S -> prop]. sub : [S -> S -> prop].
    cup : [S -> S -> S]. co : [S -> S]. f : [E -> E]. image : [S -> S].
    sub_def : (Iff (sub 'a 'b) [('x : E) -> (in 'x 'a) -> (in 'x 'b)]).
    ext : [(sub 'a 'b) -> (sub 'b 'a) -> (= 'a 'b)].
    cup_def : (Iff (in 'x (cup 'a 'b)) (Or (in 'x 'a) (in 'x 'b))).
    co_def : (Iff (in 'x (co 'a)) (Not (in 'x 'a))).
    image_intro : [(in 'x 'a) -> (in (f 'x) (image 'a))].
    image_elim : [('P : prop) -> (in 'y (image 'a))
        -> [('x : E) -> (in 'x 'a) -> (= 'y (f 'x)) -> 'P] -> 'P].";

fn saturation(engine: &Engine, goals: &[impl ToString]) -> Saturation {
    let goals: Vec<_> = goals.iter().map(ToString::to_string).collect();
    Saturation::new(&engine.calculus, &goals, "lemma").unwrap()
}

fn text(derived: &Derived) -> String {
    let named = derived.lemmas.iter().map(|(name, proof)| (&name[..], proof));
    let theorems = named.chain([("wanted", &derived.proof)]).map(|(name, proof)| {
        format!("theorem {name} : {} {{\n{}}}\n", proof.statement, Line::text(&proof.script))
    });
    theorems.collect()
}

/// What so much work proves, each checked afresh as a file that has only its own lemmas.
fn proved(engine: &Engine, goals: &[impl ToString], work: u64) -> Vec<Derived> {
    let mut saturation = saturation(engine, goals);
    saturation.advance(work);
    let proved = saturation.take_proved();
    for derived in &proved {
        let file = format!("{}\n{}", engine.calculus.source(), text(derived));
        let document = Document::from_text("proved.p", &file);
        let holds =
            document.errors.is_empty() && document.verdicts.iter().all(|it| it.error.is_none());
        assert!(holds, "{file}");
    }
    proved
}

fn proves_all(theory: &str, goals: &[&str]) {
    let proved = proved(&engine(&format!("{EQUALITY} {theory}")), goals, 2_000_000);
    let statements: Vec<_> = proved.iter().map(|it| &it.proof.statement).collect();
    assert_eq!(statements.len(), goals.len(), "{statements:#?}");
}

#[test]
fn equations_are_proved_modulo_associativity_and_commutativity() {
    proves_all(
        RINGS,
        &[
            "(= (* (- 'a) (- 'b)) (* 'a 'b))",
            "(= (+ 'a (+ 'b (+ 'c (+ 'd (+ 'e (+ 'k (- 'a))))))) (+ 'k (+ 'e (+ 'd (+ 'c 'b)))))",
            "[[('x : R) -> (= (* 'x 'x) 'x)] -> (= (* 'a 'b) (* 'b 'a))]",
        ],
    );
}

#[test]
fn horn_clauses_prove_atoms_and_equations() {
    let monotone = "[(le 'a 'b) -> (le (+ 'a 'c) (+ 'c 'b))]";
    proves_all(JOINS, &["(= (+ (+ 'a 'b) 'c) (+ 'a (+ 'b 'c)))", monotone]);
}

#[test]
fn connectives_cases_and_witnesses_are_used() {
    proves_all(
        SETS,
        &[
            "(= (cup 'a 'b) (cup 'b 'a))",
            "(sub (co (co 'a)) 'a)",
            "[(sub 'a 'b) -> (sub (image 'a) (image 'b))]",
            "[(in 'x 'a) -> (Exists E (lambda ('y : E) (in 'y (image 'a))))]",
        ],
    );
    let goal = "[('A : prop) -> ('B : prop) -> (not (and 'A 'B)) -> (or (not 'A) (not 'B))]";
    assert_eq!(proved(&engine(LOGIC), &[goal], 1_000_000).len(), 1);
}

#[test]
fn a_short_proof_is_one_chain() {
    let proved = proved(&engine(GROUPS), &["(= (op 'x id) 'x)"], 100_000);
    let expected = "theorem wanted : [('a : G) -> (= (op 'a id) 'a)] {
intro a : G.
suffices (= (op id a) a) by op_comm.
show (= (op id a) a) by id_l.
}
";
    assert_eq!(text(&proved[0]), expected);
}

#[test]
fn what_needs_induction_is_given_up() {
    let mut saturation = saturation(&engine(NAT), &[ZERO_ADD, "(= (+ 'a (s z)) (s 'a))"]);
    saturation.advance(100_000);
    assert!(saturation.is_done());
    assert_eq!(saturation.take_proved().len(), 1);
}

#[test]
fn a_sort_may_be_empty() {
    let theory = "T : type. p : [T -> prop]. q : prop. all : (p 'x). some : [(p 'x) -> q].";
    assert_eq!(proved(&engine(theory), &["q"], 100_000).len(), 0);
    assert_eq!(
        proved(&engine(&format!("{theory} f : [T -> T].")), &["[T -> q]"], 100_000).len(),
        1
    );
}

#[test]
fn only_the_total_work_matters() {
    let engine = engine(&format!("{EQUALITY} {RINGS}"));
    let goals = ["(= (* 'a 0) 0)", "[(= (+ 'a 'b) 'a) -> (= 'b 0)]", "(= (* 'a 'b) (* 'b 'a))"];
    let found = |slices: u64| {
        let mut saturation = saturation(&engine, &goals);
        (0..slices).for_each(|_| saturation.advance(30_000 / slices));
        saturation.take_proved().iter().chain(&saturation.laws(5)).map(text).collect::<Vec<_>>()
    };
    assert_eq!(found(1).len(), 2 + 5);
    assert_eq!(found(1), found(300));
}

/// A structure with two elements, in which `c` is the first.
struct Model {
    g: [usize; 2],
    f: [[usize; 2]; 2],
    p: [[bool; 2]; 2],
}

/// Text, with its value for each of the four values of `'a` and `'b`.
type Valued<T> = (String, [T; 4]);

impl Model {
    fn new(rng: &mut Pcg32) -> Self {
        let [g, first, second] = [(); 3].map(|()| [(); 2].map(|()| rng.random_range(0..2)));
        Model { g, f: [first, second], p: rng.random() }
    }

    fn term(&self, rng: &mut Pcg32, depth: u32) -> Valued<usize> {
        match rng.random_range(0..if depth == 0 { 3 } else { 7 }) {
            0 => ("'a".into(), [0, 0, 1, 1]),
            1 => ("'b".into(), [0, 1, 0, 1]),
            2 => ("c".into(), [0; 4]),
            3 => {
                let (text, values) = self.term(rng, depth - 1);
                (format!("(g {text})"), values.map(|value| self.g[value]))
            }
            _ => {
                let (x, y) = (self.term(rng, depth - 1), self.term(rng, depth - 1));
                (format!("(f {} {})", x.0, y.0), from_fn(|n| self.f[x.1[n]][y.1[n]]))
            }
        }
    }

    fn formula(&self, rng: &mut Pcg32, depth: u32) -> Valued<bool> {
        let choice = rng.random_range(0..if depth == 0 { 3 } else { 6 });
        if choice < 3 {
            let (x, y) = (self.term(rng, 2), self.term(rng, 1));
            return match choice {
                0 => (format!("(p {} {})", x.0, y.0), from_fn(|n| self.p[x.1[n]][y.1[n]])),
                _ => (format!("(= {} {})", x.0, y.0), from_fn(|n| x.1[n] == y.1[n])),
            };
        }
        let (x, y) = (self.formula(rng, depth - 1), self.formula(rng, depth - 1));
        match choice {
            3 => (format!("(Or {} {})", x.0, y.0), from_fn(|n| x.1[n] || y.1[n])),
            _ => (format!("[{} -> {}]", x.0, y.0), from_fn(|n| !x.1[n] || y.1[n])),
        }
    }

    /// A random statement that is true in it, or one that is false.
    fn statement(&self, rng: &mut Pcg32, is_true: bool) -> String {
        let mut formulas = std::iter::repeat_with(|| self.formula(rng, 2));
        let (text, _) = formulas.find(|it| (it.1 == [true; 4]) == is_true).unwrap();
        format!("[('a : T) -> ('b : T) -> {text}]")
    }
}

/// A script that the checker refuses would stop this too, by a debug assertion.
#[test]
fn nothing_that_a_finite_model_refutes_is_proved() {
    let symbols = "T : type. c : T. g : [T -> T]. f : [T -> T -> T]. p : [T -> T -> prop].";
    let (mut rng, mut count) = (Pcg32::seed_from_u64(1), 0);
    for _ in 0..15 {
        let model = Model::new(&mut rng);
        let axioms: String =
            (0..4).map(|n| format!("ax{n} : {}.\n", model.statement(&mut rng, true))).collect();
        let engine = engine(&format!("{EQUALITY} import \"std/logic.p\". {symbols}\n{axioms}"));
        for is_true in [true, false] {
            let goals = [(); 3].map(|()| model.statement(&mut rng, is_true));
            let proved = proved(&engine, &goals, 30_000);
            assert!(is_true || proved.is_empty(), "{axioms}{}", text(&proved[0]));
            count += proved.len();
        }
    }
    assert!(count >= 10, "only {count} of the true ones were proved");
}
