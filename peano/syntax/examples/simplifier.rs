//! Rewrites a second, as search takes them: `cargo run --release --example simplifier`.
//!
//! Each round starts from a fresh copy of the theory, so that it finds no term already built.

use std::time::{Duration, Instant};

use peano_syntax::{
    Document, Lemmas, Mode, Origin, Reasoner, Subgoal, Tactic, Theory, parse_statement,
};

const PROGRAM: &str = "
    import \"std/list.p\".
    data numbers { none. more nat numbers. }
    function le : [nat -> nat -> bool] {
      (le z 'b) = true. (le (s 'a) z) = false. (le (s 'a) (s 'b)) = (le 'a 'b).
    }
    function insert : [nat -> numbers -> numbers] {
      (insert 'a none) = (more 'a none).
      (insert 'a (more 'b 'bs)) = (more 'a (more 'b 'bs)) if (le 'a 'b) = true.
      (insert 'a (more 'b 'bs)) = (more 'b (insert 'a 'bs)) if (le 'a 'b) = false.
    }
    function sort : [numbers -> numbers] {
      (sort none) = none. (sort (more 'a 'as)) = (insert 'a (sort 'as)).
    }";
/// The best of so many turns counts, since a shared machine only ever slows one.
const TURNS: usize = 20;
const TURN: Duration = Duration::from_millis(20);

fn nested(count: usize, link: impl Fn(usize) -> String, end: &str) -> String {
    (0..count).fold(end.to_owned(), |rest, place| format!("({} {rest})", link(place)))
}

fn rate(theory: &Theory, text: &str, proves: bool) -> f64 {
    let Theory { mut env, signature, .. } = theory.clone();
    let statement =
        parse_statement(&mut env, &signature, Origin::start_of("goal"), text, 0).unwrap();
    let (goal, lemmas) = (Subgoal::open(&mut env, &signature, statement), Lemmas::default());
    let turn = |_| {
        let (started, mut rewrites) = (Instant::now(), 0);
        while started.elapsed() < TURN {
            let mut env = env.clone();
            let mut reasoner =
                Reasoner::new(&mut env, &signature, &lemmas, Mode { proves, work: u32::MAX })
                    .unwrap();
            reasoner.take(&goal, &Tactic::Simplify).unwrap();
            rewrites += reasoner.rewrites;
        }
        rewrites as f64 / started.elapsed().as_secs_f64()
    };
    (0..TURNS).map(turn).fold(0.0, f64::max)
}

fn main() {
    let theory = Document::from_text("program.p", PROGRAM).into_theory().unwrap();
    let items = nested(40, |place| format!("cons 'x{place}"), "'rest");
    let numbers =
        nested(30, |place| format!("more {}", nested(place * 7 % 30, |_| "s".into(), "z")), "none");
    for (name, text) in [
        (
            "reversing 40 variables",
            format!("(= (length (append (reverse {}) 'ys)) 'n)", items.replace("'rest", "nil")),
        ),
        ("sorting 30 numbers, with guards", format!("(= (sort {numbers}) 'sorted)")),
    ] {
        let [plain, proving] = [false, true].map(|proves| rate(&theory, &text, proves));
        println!("{name}: {plain:.0} rewrites a second, and {proving:.0} with proof terms");
    }
}
