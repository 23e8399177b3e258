//! Naming the goal's first input.

use peano_kernel::{Env, Term};
use smallvec::{SmallVec, smallvec};

use crate::moves::expansion::{Expansion, Finder, Scope};
use crate::moves::kind::{Effect, Kind, Move, Step, by_instance};
use crate::theory::{Entry, Provenance};

pub static FINDER: Finder =
    Finder { kinds: &[&INTRO], scope: Scope::Input, find, find_again: |state, _| find(state) };

static INTRO: Kind = Kind {
    verb: "intro",
    effect: Effect::Introduce,
    label: 0,
    is_safe: |_, _| true,
    justify: by_instance,
    words: |_, _, _, _| None,
    line: |words| format!("intro {}", words.addition),
};

fn find(state: &mut Expansion) {
    if let Some((local, rest)) = state.context.introduce(state.env, state.goal) {
        let closes = rest == state.env.type_of_local(local) || state.known(rest).is_some();
        let step = Move { closes, ..Move::new(&INTRO, local, SmallVec::new(), smallvec![rest]) };
        state.offer(step, Provenance::Hypothesis);
    }
}

/// The step that introduces `local`, for proofs that are put together after a search.
pub fn intro_step(env: &mut Env, local: Term) -> Step {
    Step {
        kind: &INTRO,
        rule: local,
        term: local,
        addition: Some(Entry::of(env, local)),
        words: None,
    }
}

#[cfg(test)]
mod tests {
    use super::INTRO;
    use crate::fixture::{NAT, State, WEATHER, ZERO_ADD, engine};

    #[test]
    fn the_first_input_is_named_and_may_close_the_goal() {
        let lines = |theory, statement| State::posed(engine(theory), statement).lines(&INTRO);
        assert_eq!(lines(NAT, ZERO_ADD), ["intro a : nat"]);
        assert_eq!(lines(WEATHER, "[sun -> rain]"), ["intro h1 : sun"]);
        assert_eq!(lines(WEATHER, "[sun -> sun]"), ["intro h1 : sun!"]);
        assert!(lines(WEATHER, "sun").is_empty());
    }

    #[test]
    fn its_result_is_the_rest_of_the_goal() {
        let mut state = State::posed(engine(WEATHER), "[sun -> rain -> wet]");
        let rest = state.moves()[0].results[0];
        assert_eq!(state.show(rest), "[rain -> wet]");
    }
}
