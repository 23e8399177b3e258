//! Induction as a big step: on a variable that blocks evaluation, along the recursion of a function
//! that is called on variables, on a measure, or on an integer that a recursion counts with.

use peano_kernel::{Node, Term};
use peano_syntax::{Body, CaseTree, Equation, Function, Obstacle, Tactic, Terms};

use crate::moves::expansion::{Analysis, Expansion, Finder, Scope};
use crate::moves::kind::Kind;
use crate::moves::prior;
use crate::moves::reduction::{BIG_STEP, Candidate};

pub static FINDER: Finder = Finder {
    kinds: &[&INDUCT],
    scope: Scope::WholeGoal,
    find: |state| state.offer_tactics(&INDUCT, propose, None),
    find_again: |state, recipe| state.offer_tactics(&INDUCT, propose, Some(recipe)),
};

static INDUCT: Kind = Kind { verb: "induct", label: 9, ..BIG_STEP };

fn propose(
    state: &mut Expansion,
    Analysis { goal, obstacles, has_rules }: &Analysis,
) -> Vec<Candidate> {
    let share = if *has_rules { prior::UNDER_OLD_HYPOTHESIS } else { 1.0 };
    let mut candidates: Vec<Candidate> = Vec::new();
    let mut ways = Vec::new();
    for obstacle in obstacles {
        let is_variable = matches!(state.env.node(obstacle.term), Node::Local(..));
        ways.extend(structural(
            state,
            obstacle.term,
            if is_variable { 1.0 } else { prior::INDUCT_BLINDLY },
        ));
        ways.extend(along_recursion(state, obstacle));
        ways.extend(counting(state, obstacle));
    }
    // A function that only premises describe has no equation to be blocked.
    let is_blind = state.is_program && (!has_rules || obstacles.is_empty());
    for &variable in goal.variables.iter().filter(|_| is_blind) {
        ways.extend(structural(state, variable, prior::INDUCT_BLINDLY));
    }
    for (rule, terms, weight) in ways {
        let tactic = Tactic::Induct { rule, terms };
        match candidates.iter_mut().find(|known| known.tactic == tactic) {
            Some(known) => known.weight += prior::FURTHER_CALL * share * weight,
            None if state.calculus.provenance_of(rule).is_some() => {
                candidates.push(Candidate { tactic, weight: share * weight });
            }
            None => {}
        }
    }
    candidates
}

fn structural(state: &mut Expansion, term: Term, weight: f32) -> Option<(Term, Vec<Term>, f32)> {
    let ty = state.env.infer(term).ok().filter(|&ty| state.calculus.is_recursive(ty))?;
    Some((state.calculus.signature().roles(state.env).sort(ty)?.induction, vec![term], weight))
}

fn along_recursion(
    state: &Expansion,
    &Obstacle { call, .. }: &Obstacle,
) -> Option<(Term, Vec<Term>, f32)> {
    let (head, arguments) = state.env.spine(call);
    let function = state.calculus.signature().program().function(head)?;
    let is_distinct_variable = |place: usize| {
        let is_elsewhere = |(other, &whole): (usize, &Term)| {
            other != place && state.env.any_part(whole, |part| part == arguments[place])
        };
        matches!(state.env.node(arguments[place]), Node::Local(..))
            && !arguments.iter().enumerate().any(is_elsewhere)
    };
    (0..arguments.len())
        .all(|place| !is_matched(function, place) || is_distinct_variable(place))
        .then_some((function.induction?, arguments.to_vec(), prior::INDUCT_ALONG_RECURSION))
}

/// On how far a blocked comparison is from ending the recursion. That is its variable, if it
/// counts down to a numeral.
fn counting(
    state: &mut Expansion,
    &Obstacle { call, term, .. }: &Obstacle,
) -> Option<(Term, Vec<Term>, f32)> {
    let signature = state.calculus.signature();
    let (integers, (test, operands)) = (signature.program().integers()?, state.env.spine(term));
    let &[left, right] = &operands[..] else { return None };
    (state.env.infer(left) == Ok(integers.sort)).then_some(())?;
    let answer = answer_that_counts(state, state.env.head(call), test)?;
    let goes_on_while_at_most = test == integers.at_most && answer == integers.answers[1];
    let (high, low) = if goes_on_while_at_most { (right, left) } else { (left, right) };
    let rule = signature.get("int_induction")?.constant;
    if matches!(state.env.node(high), Node::Local(..)) && state.env.locals(low) == 0 {
        return Some((rule, vec![high], 1.0));
    }
    let lowered = state.env.app(integers.negate, low);
    let mut distance = state.env.apps(integers.add, &[high, lowered]);
    if goes_on_while_at_most {
        distance = state.env.apps(integers.add, &[integers.one, distance]);
    }
    Some((rule, vec![distance], prior::INDUCT_ON_DISTANCE))
}

/// What a guard with `test` gives in an equation where `function` calls itself on a sum.
fn answer_that_counts(state: &Expansion, function: Term, test: Term) -> Option<Term> {
    let (env, signature) = (&*state.env, state.calculus.signature());
    let (add, equality) = (signature.program().integers()?.add, signature.equality()?);
    let counts = |part| {
        env.head(part) == function && env.spine(part).1.iter().any(|&each| env.head(each) == add)
    };
    let equations = signature.roles(env).definition(function)?.equations.iter();
    equations
        .filter(|it| {
            Equation::of(env, equality, it.conclusion.term)
                .is_some_and(|sides| env.any_part(sides.right, counts))
        })
        .flat_map(|it| {
            it.premises.iter().filter_map(|&guard| Equation::of(env, equality, it.inputs[guard]))
        })
        .find_map(|guard| (env.head(guard.left) == test).then_some(guard.right))
}

/// Whether some branch has a constructor for this argument.
fn is_matched(function: &Function, place: usize) -> bool {
    fn splits(tree: &CaseTree, variable: Term) -> bool {
        matches!(tree, CaseTree::Split { on, arms } if *on == variable || arms.iter().any(|arm| splits(&arm.tree, variable)))
    }
    matches!(&function.body, Body::Cases(tree) if splits(tree, function.parameters[place]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::Stop;
    use crate::fixture::{State, engine, report, settings};

    const COUNTING: &str = "data bool { false. true. } integers.
        data list { nil. cons int list. }
        function len : [list -> int] { (len nil) = 0. (len (cons 'x 'xs)) = (+ 1 (len 'xs)). }
        assumed function down : [int -> list] {
          (down 'n) = nil if (<= 'n 0) = true.
          (down 'n) = (cons 'n (down (+ 'n (neg 1)))) if (<= 'n 0) = false.
        }
        assumed function up : [int -> int -> list] {
          (up 'a 'b) = (cons 'a (up (+ 'a 1) 'b)) if (<= 'a 'b) = true.
          (up 'a 'b) = nil if (<= 'a 'b) = false.
        }
        function max : [int -> int -> int] {
          (max 'a 'b) = 'b if (<= 'a 'b) = true. (max 'a 'b) = 'a if (<= 'a 'b) = false.
        }";

    #[test]
    fn search_inducts_on_an_integer_that_counts_down_or_up() {
        let (engine, mut settings) = (engine(COUNTING), settings());
        settings.moves.big_steps = true;
        for statement in [
            "[('n : int) -> (= (<= 0 'n) true) -> (= (len (down 'n)) 'n)]",
            "[('a : int) -> ('b : int) -> (= (<= 'a (+ 'b 1)) true) -> (= (+ 'a (len (up 'a 'b))) (+ 'b 1))]",
        ] {
            assert_eq!(report(&engine, statement, settings).stop, Stop::Proved, "{statement}");
        }
    }

    #[test]
    fn a_mere_comparison_offers_no_induction_and_proved_laws_are_no_premises() {
        let (engine, mut moves) = (engine(COUNTING), settings().moves);
        moves.big_steps = true;
        let (mut mover, statement) =
            (engine.mover(moves), "[('a : int) -> (= (<= 0 (max 'a 0)) true)]");
        let goal = engine.calculus.statement(&mut mover.env, statement).unwrap();
        let mut state = State { engine, mover, context: Default::default(), goal };
        assert!(!state.moves().is_empty() && !state.moves().iter().any(|each| each.is(&INDUCT)));
        let has = |name: &str| state.engine.calculus.premises().iter().any(|each| each == name);
        assert!(has("int_induction") && !has("int_add_horner"));
    }
}
