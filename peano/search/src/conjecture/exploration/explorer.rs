//! An exploration that goes on a measured amount of work at a time.

use std::sync::Arc;

use peano_kernel::Term;
use peano_syntax::Terms;
use rustc_hash::FxHashMap;

use super::algebra::candidates;
use super::bank::{Bank, Finding};
use super::conditions::{Condition, conditions};
use super::pruner::Pruner;
use super::speculate::{Speculator, skeletons};
use super::symbols::{Symbol, relevant, usual_variables};
use crate::oracle::{Testers, canonical_text};
use crate::theory::{Calculus, Claim};

const MAX_SIZE: usize = 9;
/// Conditional laws are looked for once the terms of each of these sizes are known.
const CONDITIONAL_SIZES: [usize; 2] = [3, 5];

/// What it gives depends only on its theory, its goals and the calls made so far.
pub struct Explorer {
    pruner: Pruner,
    symbols: Vec<Symbol>,
    bank: Bank,
    /// The hypotheses of the goals, over the bank's variables.
    stated: Vec<Term>,
    /// The next is last.
    conditions: Vec<Condition>,
    speculator: Speculator,
    /// Each skeleton so far, with the depth to which it was searched.
    searched: FxHashMap<Term, i64>,
}

impl Explorer {
    /// The theory has equality. Without `goals`, all its symbols are explored.
    pub fn new(
        calculus: Arc<Calculus>,
        testers: Arc<Testers>,
        goals: &[String],
    ) -> Result<Self, String> {
        calculus.equality().ok_or("a theory without `=` has no equations to explore")?;
        let mut pruner = Pruner::new(calculus, testers);
        let goals =
            goals.iter().map(|text| read(&mut pruner, text)).collect::<Result<Vec<_>, _>>()?;
        goals.iter().for_each(|&goal| pruner.add_goal(goal));
        let symbols = relevant(&pruner.calculus, &pruner.env, &goals);
        let plain: Vec<Symbol> =
            symbols.iter().filter(|symbol| !symbol.is_connective).cloned().collect();
        let plain =
            if plain.iter().all(|symbol| symbol.inputs.is_empty()) { &symbols } else { &plain };
        let variables = usual_variables(&pruner.calculus, &mut pruner.env, plain);
        let hypotheses: Vec<Term> =
            goals.iter().flat_map(|&goal| Claim::open(&mut pruner.env, goal).hypotheses).collect();
        let stated = hypotheses
            .into_iter()
            .filter_map(|claim| renamed(&mut pruner, claim, &variables))
            .collect();
        let bank = Bank::new(&mut pruner, variables, plain, &[]);
        Ok(Explorer {
            pruner,
            symbols,
            bank,
            stated,
            conditions: Vec::new(),
            speculator: Speculator::default(),
            searched: FxHashMap::default(),
        })
    }

    pub fn is_done(&self) -> bool {
        self.bank.size() > MAX_SIZE
    }

    /// The laws of algebra that its binary operations satisfy. To be asked for first, and once.
    pub fn algebra(&mut self) -> Vec<String> {
        let (pruner, mut found) = (&mut self.pruner, Vec::new());
        for (left, right) in candidates(&mut pruner.env, &self.symbols) {
            let claim = pruner.claim(&[], left, right);
            if pruner.passes(&claim) {
                let statement = claim.close(&mut pruner.env);
                pruner.adopt(statement);
                found.push(statement);
            }
        }
        self.shown(found)
    }

    /// The next laws, smallest first. A unit of `work` takes a microsecond or two.
    pub fn enumerate(&mut self, work: i64) -> Vec<String> {
        let Explorer { pruner, bank, .. } = self;
        let mut found = Vec::new();
        pruner.work_left = work;
        while pruner.work_left > 0 && bank.size() <= MAX_SIZE {
            if let Some(condition) = self.conditions.pop() {
                found.extend(condition.laws(pruner, bank));
                continue;
            }
            match bank.advance(pruner) {
                Finding::Finished(size) if CONDITIONAL_SIZES.contains(&size) => {
                    self.conditions = conditions(pruner, bank, &self.stated, size);
                    self.conditions.reverse();
                }
                Finding::Equal(typed, earlier) => {
                    let claim = pruner.claim(&[], typed.term, earlier);
                    match pruner.consider(&claim) {
                        Some(laws) => found.extend(laws),
                        None => bank.keep_apart(pruner, typed),
                    }
                }
                Finding::Nothing | Finding::Finished(_) => {}
            }
        }
        self.shown(found)
    }

    /// Laws for the terms of `stuck`, the first statements first, within `work`. `depth` is the work
    /// that may go into the terms that one of them is compared with.
    pub fn speculate(
        &mut self,
        stuck: &[String],
        depth: i64,
        work: i64,
    ) -> Result<Vec<String>, String> {
        let mut found = Vec::new();
        self.pruner.work_left = work;
        for text in stuck {
            let Explorer { pruner, searched, .. } = self;
            let statement = read(pruner, text)?;
            let claim = Claim::open(&mut pruner.env, statement);
            let parts: Vec<Term> = [claim.goal].into_iter().chain(claim.hypotheses).collect();
            for skeleton in skeletons(&pruner.calculus, &mut pruner.env, &parts) {
                if pruner.work_left > 0
                    && searched.get(&skeleton).is_none_or(|&done| done < depth)
                    && let Some(laws) = self.speculator.laws(pruner, &self.symbols, skeleton, depth)
                {
                    searched.insert(skeleton, depth);
                    found.extend(laws);
                }
            }
            if self.pruner.work_left <= 0 {
                break;
            }
        }
        Ok(self.shown(found))
    }

    fn shown(&mut self, statements: Vec<Term>) -> Vec<String> {
        let Pruner { calculus, env, .. } = &mut self.pruner;
        let show = |statement| canonical_text(calculus, env, statement);
        statements.into_iter().map(show).collect()
    }
}

fn read(Pruner { calculus, env, .. }: &mut Pruner, text: &str) -> Result<Term, String> {
    let statement = calculus.statement(env, text).map_err(|error| error.to_string())?;
    Ok(env.normalise(statement).expect("parsing has normalised it once"))
}

/// `claim` over the first of `variables` that have the sorts of its own.
fn renamed(pruner: &mut Pruner, claim: Term, variables: &[Term]) -> Option<Term> {
    let (env, mut own, mut pairs) = (&mut pruner.env, Vec::new(), Vec::<(Term, Term)>::new());
    env.collect_locals(claim, &mut own);
    for old in own {
        let is_free = |new: &&Term| {
            env.type_of_local(**new) == env.type_of_local(old)
                && pairs.iter().all(|it| it.1 != **new)
        };
        pairs.push((old, *variables.iter().find(is_free)?));
    }
    Some(env.substitute(claim, &pairs))
}

#[cfg(test)]
mod tests {
    use crate::fixture::{GROUPS, PROGRAM, engine};

    fn bare(laws: Vec<String>) -> Vec<String> {
        let parts = |law: &String| {
            law.trim_matches(['[', ']'])
                .split(" -> ")
                .filter(|it| !it.contains(" : "))
                .collect::<Vec<_>>()
                .join(" -> ")
        };
        laws.iter().map(|law| parts(law).replace('\'', "")).collect()
    }

    #[test]
    fn enumeration_finds_the_small_laws_and_none_that_follows_from_them() {
        let goal = ["(= (rev nil) nil)".to_owned()];
        let mut explorer = engine(PROGRAM).explorer(&goal).unwrap();
        let laws = bare([explorer.algebra(), explorer.enumerate(100_000)].concat());
        let textbook = [
            "(= (app (app a b) c) (app a (app b c)))",
            "(= (app a nil) a)",
            "(= (rev (rev a)) a)",
            "(= (rev (app a b)) (app (rev b) (rev a)))",
        ];
        assert_eq!(laws, textbook);
    }

    #[test]
    fn conditional_laws_take_their_conditions_from_the_tests() {
        let goal = ["[('a : nat) -> (= (le 'a 'a) true)]".to_owned()];
        let laws = bare(engine(PROGRAM).explorer(&goal).unwrap().enumerate(200_000));
        assert!(laws.contains(&"(= (le a b) false) -> (= (le b a) true)".to_owned()), "{laws:?}");
        assert!(
            laws.contains(
                &"(= (le a b) true) -> (= (le b c) true) -> (= (le a c) true)".to_owned()
            ),
            "{laws:?}"
        );
    }

    #[test]
    fn speculation_frees_an_accumulator() {
        let goal = ["[('a : list) -> (= (onto 'a nil) (rev 'a))]".to_owned()];
        let laws =
            bare(engine(PROGRAM).explorer(&goal).unwrap().speculate(&goal, 5000, 100_000).unwrap());
        assert!(laws.contains(&"(= (onto a b) (app (rev a) b))".to_owned()), "{laws:?}");
    }

    #[test]
    fn the_laws_do_not_depend_on_how_the_work_is_sliced() {
        let [mut whole, mut sliced] = [0, 1].map(|_| engine(GROUPS).explorer(&[]).unwrap());
        let (at_once, in_turns) =
            (whole.enumerate(20_000), (0..40).flat_map(|_| sliced.enumerate(1000)));
        assert!(!at_once.is_empty() && in_turns.collect::<Vec<_>>().starts_with(&at_once));
    }
}
