//! Big steps in search: what is offered, and that each has a proof.

use peano_syntax::Document;

use crate::api::Engine;
use crate::fixture::{LISTS, PROGRAM, State, big_steps, engine, report, sampled, with_lemmas};
use crate::moves::Effect;
use crate::proof::Line;

/// Each big step of the statement as its verb and what it leaves.
fn offered(theory: &str, statement: &str) -> Vec<String> {
    let mut state = State::with_big_steps(engine(theory), statement);
    let moves = state.moves().into_iter().filter(|each| each.effect() == Effect::Reduce);
    let line = |each: crate::moves::Move| {
        let results: Vec<String> = each.results.iter().map(|&result| state.show(result)).collect();
        format!("{} {}", each.kind.verb, results.join(" | "))
    };
    moves.map(line).collect()
}

fn script(statement: &str) -> String {
    let found = report(&engine(PROGRAM), statement, big_steps()).found;
    Line::text(&found.unwrap_or_else(|| panic!("no proof of {statement}")).script)
}

#[test]
fn a_program_is_simplified_before_all_else() {
    let moves = offered(PROGRAM, "(= (app (cons 'x 'xs) nil) (cons 'x 'xs))");
    assert_eq!(moves, ["simplify [('a : list) -> (= (app 'a nil) 'a)]"]);
}

#[test]
fn a_goal_that_fails_a_test_has_no_move() {
    assert_eq!(offered(PROGRAM, "(= (rev 'xs) 'xs)"), [""; 0]);
}

#[test]
fn only_generalisations_that_pass_the_tests_are_offered() {
    let general = |statement| {
        let moves = offered(PROGRAM, statement).into_iter();
        moves
            .filter_map(|line| Some(line.strip_prefix("generalise ")?.to_owned()))
            .collect::<Vec<_>>()
    };
    let apart = "[('a : nat) -> ('b : nat) -> (= (plus 'a (S 'b)) (S (plus 'a 'b)))]";
    assert!(general("(= (plus 'x (S 'x)) (S (plus 'x 'x)))").contains(&apart.to_owned()));
    assert_eq!(general("(= (rev (rev 'xs)) 'xs)"), [""; 0]);
    let step = "[('a : nat) -> [('c : nat) -> (= (le 'c (plus 'a 'c)) true)] -> (= (le 'b (S (plus 'a 'b))) true)]";
    let weakening = "[('a : nat) -> ('b : nat) -> (= (le 'a 'b) true) -> (= (le 'a (S 'b)) true)]";
    assert!(general(step).contains(&weakening.to_owned()));
}

#[test]
fn search_finds_proofs_that_need_each_step() {
    let twice = script("(= (rev (rev 'xs)) 'xs)");
    assert!(twice.contains("generalise to"), "{twice}");
    let step = "[(= (rev (rev 'b)) 'b) -> (= (rev (app (rev 'b) (cons 'a nil))) (cons 'a 'b))]";
    assert!(offered(PROGRAM, step).iter().any(|line| line.starts_with("use ")));
    assert!(script("(= (len (insert 'x (cons 'y nil))) (S (S Z)))").contains("split on (le "));
    assert!(script("[(= (le 'x 'y) false) -> (= (le 'y 'x) true)]").starts_with("induct on"));
}

#[test]
fn a_goal_in_which_nothing_is_blocked_gets_an_induction() {
    assert!(script("[(= 'x (S 'x)) -> (= true false)]").starts_with("induct on"));
}

#[test]
fn a_line_cites_just_the_lemmas_that_it_needs() {
    let engine = with_lemmas(
        PROGRAM,
        &["[('a : list) -> (= (rev (rev 'a)) 'a)]", "[('a : list) -> (= (app 'a nil) 'a)]"],
    );
    let proof = report(&engine, "(= (len (app 'xs nil)) (len 'xs))", big_steps()).found.unwrap();
    assert_eq!(
        (Line::text(&proof.script).trim(), &proof.summary.rules[..]),
        ("simplify by l1.", &["l1".to_owned()][..])
    );
}

#[test]
fn axioms_keep_their_small_steps_and_lose_the_big_ones_with_a_premise() {
    let verbs = |engine| {
        let mut state = State::with_big_steps(engine, "[('a : list) -> (= (rev (rev 'a)) 'a)]");
        state.moves().iter().map(|each| each.kind.verb).collect::<Vec<_>>()
    };
    let all = verbs(engine(LISTS));
    assert!(all.contains(&"induct") && all.contains(&"intro") && !all.contains(&"apply"));
    let theory = Document::from_text("lists.p", LISTS).into_theory().unwrap();
    let few = Engine::new(theory, Some(&["rewrite".into(), "list_ind".into()])).unwrap();
    assert_eq!(verbs(few), ["intro", "apply"]);
}

#[test]
fn the_kernel_accepts_the_term_of_every_big_step() {
    let mut count = 0;
    for engine in [PROGRAM, LISTS].map(engine) {
        let mut waiting = sampled(&engine, 60, 3);
        waiting.push("[('a : list) -> (= (rev (rev 'a)) 'a)]".to_owned());
        for _ in 0..150 {
            let Some(statement) = waiting.pop() else { break };
            let mut state = State::with_big_steps(engine.clone(), &statement);
            for taken in state.moves().into_iter().filter(|each| each.effect() == Effect::Reduce) {
                let results: Vec<String> =
                    taken.results.iter().map(|&result| state.show(result)).collect();
                let (calculus, env) = (&engine.calculus, &mut state.mover.env);
                let step = taken.justified(calculus, env, state.goal).unwrap();
                assert_eq!(env.check(step.term, state.goal), Ok(()));
                waiting.splice(0..0, results);
                count += 1;
            }
        }
    }
    assert!(count > 300, "{count}");
}

#[test]
fn the_steps_of_a_proof_are_among_the_moves_of_their_states() {
    let (engine, settings) = (engine(PROGRAM), big_steps());
    let proof = report(&engine, "(= (rev (rev 'xs)) 'xs)", settings).found.unwrap();
    let proofs = [(proof.statement, Line::text(&proof.script))];
    let (choices, _) = engine.encode_proofs(&proofs, settings.moves).unwrap();
    assert!(choices.len() >= 2 && choices.iter().all(|choice| choice.target.is_some()));
    let lessons = engine.check_proofs(&proofs, 0.9).remove(0).unwrap().lessons;
    let lessons: Vec<_> = lessons.into_iter().map(|lesson| (lesson.state, lesson.action)).collect();
    let encoded = engine.encode_lessons(&lessons, settings.moves).unwrap();
    assert_eq!(
        encoded.iter().flatten().filter(|state| state.target.is_some()).count(),
        choices.len()
    );
}
