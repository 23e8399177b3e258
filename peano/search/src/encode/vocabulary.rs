//! The rows of the network's embedding table. Checkpoints depend on this layout.

use peano_kernel::Term;
use peano_syntax::Signature;
use rustc_hash::FxHashMap;

/// A token is a row each for its symbol, its position, its place in its term, and how it has
/// occurred before. The network adds them up.
pub const TOKEN_COLUMNS: usize = 4;
pub type Token = [i64; TOKEN_COLUMNS];

pub const VARIABLES: usize = 16;
/// How many difficulty labels a network can tell apart.
pub const LABELS: usize = 16;
const BOUND_VARIABLES: usize = 8;
const POSITIONS: usize = 256;
const DEPTHS: usize = 8;
const ARGUMENTS: usize = 3;

/// The symbols that every theory has.
#[derive(Clone, Copy)]
pub enum BuiltIn {
    Implies,
    Forall,
    Lambda,
    Sort,
    /// A proof, or a function applied where a name is expected.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Segment {
    Fact,
    Object,
    Goal,
    Rule,
    Conjecture,
}

/// Where a subterm stands.
#[derive(Clone, Copy)]
pub struct Place {
    pub segment: Segment,
    pub depth: usize,
    /// Which argument of its parent it is.
    pub argument: usize,
}

/// How a subterm has occurred earlier in its sequence. Deciding that two terms are equal is cheap
/// here and costly for a small network.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Occurrence {
    New,
    Subterm,
    /// Elsewhere in the goal, when it is in the goal itself.
    InGoal,
    Fact,
}

const FIRST_PLACE: usize = POSITIONS;
const FIRST_OCCURRENCE: usize =
    FIRST_PLACE + (Segment::Conjecture as usize + 1) * DEPTHS * ARGUMENTS;
pub const FIRST_SYMBOL: usize = FIRST_OCCURRENCE + Occurrence::Fact as usize + 1;

const FIRST_VARIABLE: usize = BuiltIn::Other as usize + 1;
const FIRST_BOUND: usize = FIRST_VARIABLE + VARIABLES;
const FIRST_LABEL: usize = FIRST_BOUND + BOUND_VARIABLES;
const FIRST_CHOICE: usize = FIRST_LABEL + LABELS;

/// Numbers the symbols. Proofs get none, so a theory can gain lemmas and keep its network.
#[derive(Clone)]
pub struct Vocabulary {
    constants: FxHashMap<Term, usize>,
    pub symbols: usize,
}

impl Vocabulary {
    /// `choices` is the number of the conjecture grammar's choices.
    pub fn new(signature: &Signature, choices: usize) -> Self {
        let named = signature.declarations().iter().filter(|declaration| !declaration.is_proof);
        let constants: FxHashMap<_, _> =
            named.map(|d| d.constant).zip(FIRST_CHOICE + choices..).collect();
        Vocabulary { symbols: FIRST_CHOICE + choices + constants.len(), constants }
    }

    pub fn token_rows(&self) -> usize {
        FIRST_SYMBOL + self.symbols
    }

    pub fn constant(&self, constant: Term) -> usize {
        self.constants.get(&constant).copied().unwrap_or(BuiltIn::Other as usize)
    }

    pub fn variable(number: usize) -> usize {
        FIRST_VARIABLE + number % VARIABLES
    }

    pub fn bound_variable(level: usize) -> usize {
        FIRST_BOUND + level % BOUND_VARIABLES
    }

    pub fn label(number: usize) -> usize {
        FIRST_LABEL + number % LABELS
    }

    pub fn choice(number: usize) -> usize {
        FIRST_CHOICE + number
    }

    pub fn token(symbol: usize, position: usize, place: Place, earlier: Occurrence) -> Token {
        let depth = place.segment as usize * DEPTHS + place.depth.min(DEPTHS - 1);
        let place = depth * ARGUMENTS + place.argument.min(ARGUMENTS - 1);
        [
            FIRST_SYMBOL + symbol,
            position.min(POSITIONS - 1),
            FIRST_PLACE + place,
            FIRST_OCCURRENCE + earlier as usize,
        ]
        .map(|row| row as i64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, ZERO_ADD, engine, with_lemmas};

    #[test]
    fn the_layout_is_that_of_released_checkpoints() {
        let place = Place { segment: Segment::Goal, depth: 1, argument: 1 };
        assert_eq!(Vocabulary::token(7, 3, place, Occurrence::InGoal), [387, 3, 308, 378]);
        let far = Place { segment: Segment::Conjecture, depth: 99, argument: 99 };
        assert_eq!(Vocabulary::token(0, 999, far, Occurrence::Fact), [380, 255, 375, 379]);
        let firsts = [
            Vocabulary::variable,
            Vocabulary::bound_variable,
            Vocabulary::label,
            Vocabulary::choice,
        ];
        assert_eq!(firsts.map(|symbol| symbol(0)), [5, 21, 29, 45]);
    }

    #[test]
    fn lemmas_take_no_rows() {
        let (plain, extended) = (engine(NAT), with_lemmas(NAT, &[ZERO_ADD]));
        let rows = Vocabulary::new(extended.calculus.signature(), plain.choices()).token_rows();
        assert_eq!((rows, plain.token_rows()), (380 + 45 + plain.choices() + 5, rows));
    }
}
