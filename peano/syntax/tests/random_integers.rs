//! Random problems over the integers, against the machine's arithmetic. Each is simplified with
//! proofs and without, and the kernel checks the proof.

use peano_kernel::Term;
use peano_syntax::{
    Document, Lemmas, Mode, Origin, Reasoner, Subgoal, Tactic, Terms, Theory, assumption,
    parse_statement,
};

const THEORY: &str = "data bool { false. true. } integers.
    function same : [int -> int -> bool] { (same 'x 'y) = true iff (= 'x 'y). }";
const VARIABLES: usize = 3;
/// Counterexamples are looked for up to this size.
const RANGE: i128 = 5;

type Point = [i128; VARIABLES];

/// A text, with what it means at each point.
struct Meant<T> {
    text: String,
    value: Box<dyn Fn(Point) -> T>,
}

fn meant<T>(text: String, value: impl Fn(Point) -> T + 'static) -> Meant<T> {
    Meant { text, value: Box::new(value) }
}

fn numeral(value: i128) -> Meant<i128> {
    let text = match value {
        0 | 1 => value.to_string(),
        ..0 => format!("(neg {})", numeral(-value).text),
        _ => format!("(bit{} {})", value % 2, numeral(value / 2).text),
    };
    meant(text, move |_| value)
}

fn operation(name: &str, a: Meant<i128>, b: Meant<i128>) -> Meant<i128> {
    let function: fn(i128, i128) -> i128 = match name {
        "+" => |a, b| a + b,
        "*" => |a, b| a * b,
        "div" => i128::div_euclid,
        _ => i128::rem_euclid,
    };
    meant(format!("({name} {} {})", a.text, b.text), move |at| {
        function((a.value)(at), (b.value)(at))
    })
}

/// The first two kinds are bounds.
fn relation(kind: usize, a: Meant<i128>, b: Meant<i128>) -> Meant<bool> {
    let both = format!("{} {}", a.text, b.text);
    let (text, holds): (_, fn(&i128, &i128) -> bool) = match kind {
        0 => (format!("(= (<= {both}) true)"), i128::le),
        1 => (format!("(= (<= {both}) false)"), i128::gt),
        2 => (format!("(= (same {both}) false)"), i128::ne),
        3 => (format!("(= (same {both}) true)"), i128::eq),
        _ => (format!("(= {both})"), i128::eq),
    };
    meant(text, move |at| holds(&(a.value)(at), &(b.value)(at)))
}

struct Random(u64);

impl Random {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % count
    }

    fn within(&mut self, size: usize) -> i128 {
        self.below(2 * size + 1) as i128 - size as i128
    }

    fn variable(&mut self) -> Meant<i128> {
        let number = self.below(VARIABLES);
        meant(format!("'x{number}"), move |at| at[number])
    }

    fn shifted(&mut self) -> Meant<i128> {
        operation("+", self.variable(), numeral(self.within(1)))
    }

    fn linear(&mut self, depth: usize) -> Meant<i128> {
        match if depth == 0 { self.below(3) } else { self.below(9) } {
            0 => numeral(self.within(4)),
            1 | 2 => self.variable(),
            3 | 4 => operation("*", numeral(self.within(4)), self.linear(depth - 1)),
            5 => self.divided(4, |own| own.linear(depth - 1)),
            _ => operation("+", self.linear(depth - 1), self.linear(depth - 1)),
        }
    }

    fn divided(&mut self, size: usize, dividend: impl Fn(&mut Self) -> Meant<i128>) -> Meant<i128> {
        let divisor = (1 + self.below(size) as i128) * [1, -1][self.below(2)];
        operation(["div", "mod"][self.below(2)], dividend(self), numeral(divisor))
    }

    fn ground(&mut self, depth: usize) -> Meant<i128> {
        match if depth == 0 { 0 } else { self.below(5) } {
            0 => {
                let size = [2, 20, 9000][self.below(3)];
                numeral(self.within(size))
            }
            1 => self.divided(50, |own| own.ground(depth - 1)),
            kind => operation(["*", "+"][kind % 2], self.ground(depth - 1), self.ground(depth - 1)),
        }
    }
}

struct Prover(Theory);

impl Prover {
    fn new() -> Self {
        Prover(Document::from_text("test.p", THEORY).into_theory().unwrap())
    }

    /// Whether simplifying closes the goal, or else comes to rest. A round may drop a hypothesis.
    fn proves(&mut self, hypotheses: &[Meant<bool>], conclusion: &Meant<bool>) -> bool {
        let variables = (0..VARIABLES).map(|number| format!("('x{number} : int)"));
        let claims = hypotheses.iter().chain([conclusion]).map(|claim| claim.text.clone());
        let text = format!("[{}]", variables.chain(claims).collect::<Vec<_>>().join(" -> "));
        let Theory { env, signature, .. } = &mut self.0;
        let statement =
            parse_statement(env, signature, Origin::start_of("goal"), &text, 0).unwrap();
        let mut goal = statement;
        for _ in 0..hypotheses.len() + 3 {
            match self.simplified(goal, &text)[..] {
                [] => return true,
                [same] if same == goal => return false,
                [other] => goal = other,
                _ => panic!("{text} leaves several goals"),
            }
        }
        panic!("{text} keeps changing")
    }

    fn simplified(&mut self, statement: Term, text: &str) -> Vec<Term> {
        let (Theory { env, signature, .. }, lemmas) = (&mut self.0, Lemmas::default());
        let goal = Subgoal::open(env, signature, statement);
        let [quick, full] = [false, true].map(|proves| {
            let reasoner = Reasoner::new(env, signature, &lemmas, Mode { proves, work: 20_000 });
            reasoner.unwrap().take(&goal, &Tactic::Simplify).expect(text)
        });
        assert_eq!(quick.goals, full.goals, "{text}");
        let assumed: Vec<Term> = full.goals.iter().map(|&goal| assumption(env, goal)).collect();
        let (claim, proof) =
            (env.arrows(&full.goals, statement), env.lambdas(&assumed, full.proof));
        assert!(env.theorem(claim, proof).is_ok(), "{text}");
        full.goals
    }
}

fn has_counterexample(hypotheses: &[Meant<bool>], conclusion: &Meant<bool>, range: i128) -> bool {
    let values = || -range..=range;
    let mut points =
        values().flat_map(|x| values().flat_map(move |y| values().map(move |z| [x, y, z])));
    points.any(|at| hypotheses.iter().all(|it| (it.value)(at)) && !(conclusion.value)(at))
}

#[test]
fn ground_terms_have_the_values_of_the_machine() {
    let (mut random, mut prover) = (Random(1), Prover::new());
    for _ in 0..60 {
        let term = random.ground(3);
        let other = numeral((term.value)([0; VARIABLES]) + random.within(1));
        let claim = relation(random.below(5), term, other);
        assert_eq!(prover.proves(&[], &claim), (claim.value)([0; VARIABLES]), "{}", claim.text);
    }
}

#[test]
fn a_product_is_the_same_in_any_order() {
    let mut prover = Prover::new();
    for seed in 0..20 {
        let factor = |number: u64| Random(3 * seed + number).linear(2);
        let product =
            |[a, b, c]: [u64; 3]| operation("*", factor(a), operation("*", factor(b), factor(c)));
        let claim = relation(4, product([0, 1, 2]), product([2, 0, 1]));
        assert!(prover.proves(&[], &claim), "{}", claim.text);
    }
}

/// A counterexample to such bounds can be moved together until its values are at most 6 apart.
#[test]
fn bounds_on_differences_are_decided() {
    let (mut random, mut prover) = (Random(2), Prover::new());
    for _ in 0..100 {
        let mut bound = || relation(random.below(2), random.shifted(), random.shifted());
        let (hypotheses, conclusion) = ([bound(), bound()], bound());
        let is_true = !has_counterexample(&hypotheses, &conclusion, RANGE);
        assert_eq!(prover.proves(&hypotheses, &conclusion), is_true, "{}", conclusion.text);
    }
}

#[test]
fn nothing_false_is_proved_and_most_that_is_true() {
    let (mut random, mut prover) = (Random(3), Prover::new());
    let (mut proved, mut unrefuted) = (0, 0);
    for round in 0..200 {
        let mut claim = || {
            let kind = [0, 0, 0, 1, 1, 2, 2, 3, 4][random.below(9)];
            relation(kind, random.linear(round % 3), random.linear(round % 3))
        };
        let (hypotheses, conclusion) = ([claim(), claim(), claim(), claim()], claim());
        let is_refuted = has_counterexample(&hypotheses, &conclusion, RANGE);
        let is_proved = prover.proves(&hypotheses, &conclusion);
        assert!(!(is_proved && is_refuted), "round {round}");
        proved += usize::from(is_proved);
        unrefuted += usize::from(!is_refuted);
    }
    assert!(10 * proved >= 8 * unrefuted, "{proved} of {unrefuted}");
}
