//! A stuck subgoal, as what the conjecturer reads before it writes a lemma for it.

use peano_kernel::{Env, Term};
use rustc_hash::FxHashSet;

use super::draft::{Draft, Site};
use super::grammar::Grammar;
use super::spelling::spell;
use crate::encode::{LABELS, Token};

/// The label of a lemma that a proof cited. No difficulty has it.
pub const USEFUL: usize = LABELS - 1;
const MAX_CHOICES: usize = 128;
/// A lemma is of use only if it matches, so the priors favour what the subgoal has: by these
/// factors, for a production that it has anywhere, and for one that it has at the same site.
const SAME_PRODUCTION: f32 = 4.0;
const SAME_SITE: f32 = 8.0;

#[derive(Default)]
pub struct Prompt {
    pub tokens: Vec<Token>,
    productions: FxHashSet<usize>,
    sites: FxHashSet<(Site, usize)>,
}

impl Prompt {
    /// Of a long subgoal the end is read, which has its conclusion. The prompt is empty if the
    /// grammar cannot spell it.
    pub fn new(grammar: &Grammar, env: &mut Env, subgoal: Term) -> Self {
        let choices = spell(grammar, env, subgoal).unwrap_or_default();
        let unread = choices.len().saturating_sub(MAX_CHOICES);
        let (mut draft, mut prompt) = (Draft::new(grammar, choices.len()), Prompt::default());
        for (position, &choice) in choices.iter().enumerate() {
            if let Some(position) = position.checked_sub(unread) {
                prompt.tokens.push(draft.quoted(choice, position));
            }
            if grammar.production(choice).is_some_and(|it| !it.parts.is_empty()) {
                prompt.productions.insert(choice);
                prompt.sites.insert((draft.site(), choice));
            }
            draft.choose(grammar, choice);
        }
        prompt
    }

    /// The draft's log-priors. They move weight among the applications, and none to or from the
    /// leaves, so statements keep their usual size.
    pub fn priors(&self, grammar: &Grammar, draft: &Draft) -> Vec<f32> {
        let mut priors = draft.priors(grammar);
        if self.productions.is_empty() {
            return priors;
        }
        let factor = |choice| match self.sites.contains(&(draft.site(), choice)) {
            true => SAME_PRODUCTION * SAME_SITE,
            false if self.productions.contains(&choice) => SAME_PRODUCTION,
            false => 1.0,
        };
        let is_application = |&choice: &usize| {
            priors[choice].is_finite()
                && grammar.production(choice).is_some_and(|it| !it.parts.is_empty())
        };
        let applications: Vec<usize> = (0..priors.len()).filter(is_application).collect();
        let before: f32 = applications.iter().map(|&it| priors[it].exp()).sum();
        let after: f32 = applications.iter().map(|&it| priors[it].exp() * factor(it)).sum();
        applications.into_iter().for_each(|it| priors[it] += (factor(it) * before / after).ln());
        priors
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{NAT, ZERO_ADD, engine};

    const SUCCESSORS: &str = "[('a : nat) -> (= (s (s 'a)) (s z))]";

    #[test]
    fn samples_take_after_the_subgoal() {
        let engine = engine(NAT);
        let sums = |subgoal| {
            let mut sampler = engine.lemma_sampler(subgoal, 200, 20, 0).unwrap();
            while sampler.pending().next().is_some() {
                sampler.advance(None).unwrap();
            }
            sampler.statements().concat().matches('+').count()
        };
        assert!(sums(ZERO_ADD) > 4 * sums(SUCCESSORS));
    }

    #[test]
    fn the_sampler_reads_what_training_does() {
        let engine = engine(NAT);
        let pairs = [(SUCCESSORS.to_owned(), ZERO_ADD.to_owned())];
        let encoded = engine.encode_lemmas(&pairs, 20).unwrap().remove(0).unwrap();
        let unasked = encoded.tokens.len() - encoded.choices.len();
        assert_eq!(unasked, 6);
        let mut sampler = engine.lemma_sampler(SUCCESSORS, 2, 20, 0).unwrap();
        for (position, &token) in encoded.tokens.iter().enumerate() {
            let mut logits = vec![0.0; engine.choices()];
            let mut expected = vec![(1, token)];
            if let Some(place) = position.checked_sub(unasked) {
                logits[encoded.choices[place] as usize] = 100.0;
                expected.insert(0, (0, token));
            }
            assert_eq!(sampler.pending().collect::<Vec<_>>(), expected);
            sampler.advance(Some(&logits.repeat(expected.len()))).unwrap();
        }
        assert_eq!(sampler.statements(), [ZERO_ADD; 2]);
    }
}
