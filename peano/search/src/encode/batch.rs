//! Sequences laid end to end, without padding.

use serde::{Deserialize, Serialize};

use super::moves::POINTER_SLOTS;
use super::vocabulary::Token;

/// One sequence, with the moves or the next choices that the model is asked to score.
/// Run directories store these, so the order of the fields is part of their format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Encoded {
    pub(crate) tokens: Vec<Token>,
    pub(crate) rules: Vec<u32>,
    pub(crate) pointers: Vec<u32>,
    pub(crate) pointer_starts: Vec<u32>,
    pub(crate) traits: Vec<u32>,
    pub(crate) trait_starts: Vec<u32>,
    /// For a conjecture, the choice made after each token.
    pub(crate) choices: Vec<u32>,
    pub(crate) priors: Vec<f32>,
    /// The move that a proof takes.
    pub target: Option<usize>,
}

impl Encoded {
    pub fn token_count(&self) -> usize {
        self.tokens.len()
    }

    pub fn move_count(&self) -> usize {
        self.rules.len()
    }
}

/// The arrays that cross to the model.
#[derive(Debug, Default)]
pub struct Batch {
    pub tokens: Vec<Token>,
    /// Tokens in each sequence.
    pub lengths: Vec<i64>,
    /// Moves of each sequence.
    pub move_counts: Vec<i64>,
    /// For each move, twice one more than the number of its premise or lemma, plus one if that
    /// is reversed; or else 0.
    pub rules: Vec<i64>,
    /// Each is a token's index times [`POINTER_SLOTS`], plus a slot.
    pub pointers: Vec<i64>,
    /// Where each move's pointers start.
    pub pointer_starts: Vec<i64>,
    pub traits: Vec<i64>,
    /// Where each move's traits start.
    pub trait_starts: Vec<i64>,
    /// The tokens after which a conjecture makes a choice.
    pub choice_tokens: Vec<i64>,
    pub choices: Vec<i64>,
    /// For each such token, the grammar's log-prior of every choice.
    pub priors: Vec<f32>,
}

/// How much of a batch of states there is.
#[derive(Clone, Copy)]
pub struct Extent {
    pub tokens: usize,
    states: usize,
    moves: usize,
    pointers: usize,
    traits: usize,
}

impl Batch {
    pub(crate) fn extent(&self) -> Extent {
        Extent {
            tokens: self.tokens.len(),
            states: self.lengths.len(),
            moves: self.rules.len(),
            pointers: self.pointers.len(),
            traits: self.traits.len(),
        }
    }

    /// Takes back the states that were pushed since.
    pub(crate) fn truncate(&mut self, to: Extent) {
        self.tokens.truncate(to.tokens);
        self.lengths.truncate(to.states);
        self.move_counts.truncate(to.states);
        self.rules.truncate(to.moves);
        self.pointer_starts.truncate(to.moves);
        self.trait_starts.truncate(to.moves);
        self.pointers.truncate(to.pointers);
        self.traits.truncate(to.traits);
    }

    pub fn push(&mut self, sequence: &Encoded) {
        let shifted = |to: &mut Vec<i64>, numbers: &[u32], shift: usize| {
            to.extend(numbers.iter().map(|&number| number as i64 + shift as i64));
        };
        let first_token = self.tokens.len();
        shifted(&mut self.pointer_starts, &sequence.pointer_starts, self.pointers.len());
        shifted(&mut self.pointers, &sequence.pointers, first_token * POINTER_SLOTS);
        shifted(&mut self.trait_starts, &sequence.trait_starts, self.traits.len());
        shifted(&mut self.traits, &sequence.traits, 0);
        shifted(&mut self.rules, &sequence.rules, 0);
        shifted(&mut self.choices, &sequence.choices, 0);
        self.choice_tokens.extend((first_token as i64..).take(sequence.choices.len()));
        self.priors.extend(&sequence.priors);
        self.tokens.extend(&sequence.tokens);
        self.lengths.push(sequence.token_count() as i64);
        self.move_counts.push(sequence.move_count() as i64);
    }
}
