//! Sequences laid end to end, without padding.

use serde::{Deserialize, Serialize};

use super::vocabulary::Token;

/// The roles in which a move points at a token. Later arguments share the last.
pub const POINTER_SLOTS: usize = 6;
/// How many earlier sequences are compared with a new one.
const RECENT: usize = 32;

/// One sequence, with the moves or the next choices that the network is asked to score.
/// Run directories store these, so the order of the fields is part of their format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Encoded {
    pub(crate) tokens: Vec<Token>,
    pub(crate) rules: Vec<u32>,
    pub(crate) pointers: Vec<u32>,
    pub(crate) pointer_starts: Vec<u32>,
    pub(crate) traits: Vec<u32>,
    pub(crate) trait_starts: Vec<u32>,
    /// For a conjecture, the choice made after each token that follows its prompt.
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

/// The arrays that cross to the network.
#[derive(Debug, Default)]
pub struct Batch {
    pub tokens: Vec<Token>,
    /// The sequences end to end, as indices of tokens. Each token's first mention is in order.
    pub paths: Vec<i64>,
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

impl Batch {
    /// Growing would copy megabytes, where states have hundreds of moves.
    pub fn with_room_for<'a>(sequences: impl Iterator<Item = &'a Encoded> + Clone) -> Self {
        let room = |part: fn(&Encoded) -> &[u32]| {
            Vec::with_capacity(sequences.clone().map(|each| part(each).len()).sum())
        };
        Batch {
            rules: room(|each| &each.rules),
            pointers: room(|each| &each.pointers),
            pointer_starts: room(|each| &each.rules),
            traits: room(|each| &each.traits),
            trait_starts: room(|each| &each.rules),
            ..Batch::default()
        }
    }

    /// The network is causal, so what a sequence begins with alike with a recent one is read once.
    pub fn push<'a>(&mut self, sequences: impl IntoIterator<Item = &'a Encoded>) {
        let mut earlier: Vec<(&[Token], usize)> = Vec::new();
        for sequence in sequences {
            let (own, start) = (&sequence.tokens[..], self.paths.len());
            let overlap = |&(other, at): &(&[Token], usize)| {
                (own.iter().zip(other).take_while(|(a, b)| a == b).count(), at)
            };
            let (shared, at) =
                earlier.iter().rev().take(RECENT).map(overlap).max().unwrap_or_default();
            self.paths.extend_from_within(at..at + shared);
            self.paths.extend((self.tokens.len() as i64..).take(own.len() - shared));
            self.tokens.extend(&own[shared..]);
            self.push_questions(sequence, start);
            earlier.push((own, start));
        }
    }

    /// All of a sequence but its tokens, whose path begins at `start`.
    fn push_questions(&mut self, sequence: &Encoded, start: usize) {
        let shifted = |to: &mut Vec<i64>, numbers: &[u32], shift: usize| {
            to.extend(numbers.iter().map(|&number| number as i64 + shift as i64));
        };
        let path = &self.paths[start..];
        shifted(&mut self.pointer_starts, &sequence.pointer_starts, self.pointers.len());
        self.pointers.extend(sequence.pointers.iter().map(|&pointer| {
            let (token, slot) =
                (pointer as usize / POINTER_SLOTS, pointer as usize % POINTER_SLOTS);
            path[token] * POINTER_SLOTS as i64 + slot as i64
        }));
        shifted(&mut self.trait_starts, &sequence.trait_starts, self.traits.len());
        shifted(&mut self.traits, &sequence.traits, 0);
        shifted(&mut self.rules, &sequence.rules, 0);
        shifted(&mut self.choices, &sequence.choices, 0);
        self.choice_tokens.extend(&path[path.len() - sequence.choices.len()..]);
        self.priors.extend(&sequence.priors);
        self.lengths.push(sequence.token_count() as i64);
        self.move_counts.push(sequence.move_count() as i64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_beginning_is_read_once_and_pointers_follow_it() {
        let sequence = |symbols: &[i64]| Encoded {
            tokens: symbols.iter().map(|&symbol| [symbol; 4]).collect(),
            rules: vec![0],
            pointers: vec![1, 2 * POINTER_SLOTS as u32],
            pointer_starts: vec![0],
            ..Encoded::default()
        };
        let mut batch = Batch::default();
        batch.push(&[sequence(&[7, 8, 9]), sequence(&[7, 8, 5, 6])]);
        assert_eq!(batch.tokens.iter().map(|token| token[0]).collect::<Vec<_>>(), [7, 8, 9, 5, 6]);
        assert_eq!((batch.paths, batch.lengths), (vec![0, 1, 2, 0, 1, 3, 4], vec![3, 4]));
        assert_eq!((batch.pointers, batch.pointer_starts), (vec![1, 12, 1, 18], vec![0, 2]));
    }
}
