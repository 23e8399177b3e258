//! One file a move. Each has its `FINDER` and its kinds, and one line in the list below.

use super::expansion::Finder;
use super::kind::Kind;
use super::recipe::MAX_FINDERS;

macro_rules! moves {
    ($($name:ident,)*) => {
        $(pub mod $name;)*
        pub static FINDERS: &[&Finder] = &[$(&$name::FINDER),*];
        const _: () = assert!([$(stringify!($name)),*].len() <= MAX_FINDERS);
    };
}

// A state's moves come in this order.
moves! {
    simplify,
    fertilise,
    split,
    induct,
    generalise,
    intro,
    induction,
    apply,
    rewrite,
    forward,
    substitute,
}

/// A kind whose lines start with `verb`. All such have the same effect.
pub fn kind_of_verb(verb: &str) -> Option<&'static Kind> {
    kinds().find(|kind| kind.verb == verb)
}

/// How many labels the network can tell apart, those of reversed moves included.
pub const MAX_LABELS: usize = 32;

fn kinds() -> impl Iterator<Item = &'static Kind> {
    FINDERS.iter().flat_map(|finder| finder.kinds).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kinds_with_one_verb_have_one_effect() {
        for kind in kinds() {
            assert_eq!(kind_of_verb(kind.verb).unwrap().effect, kind.effect, "{}", kind.verb);
        }
        assert!(kind_of_verb("halt").is_none());
    }

    #[test]
    fn labels_are_those_of_released_checkpoints() {
        let verbs = ["intro", "apply", "suffices", "show", "construct"];
        assert_eq!(verbs.map(|verb| kind_of_verb(verb).unwrap().label), [0, 1, 2, 4, 5]);
        assert!(kinds().all(|kind| kind.label + 1 < MAX_LABELS));
    }
}
