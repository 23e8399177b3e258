//! Writing many conjectures at once, and encoding known ones for training.

use std::sync::Arc;

use peano_kernel::{Env, Term};
use peano_syntax::Printer;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::draft::Draft;
use super::grammar::Grammar;
use super::prompt::Prompt;
use super::spelling::{build, spell};
use crate::encode::{Encoded, Token};
use crate::theory::Calculus;

pub struct Sampler {
    calculus: Arc<Calculus>,
    grammar: Arc<Grammar>,
    label: usize,
    prompt: Prompt,
    /// How many of the prompt's tokens the network has had.
    read: usize,
    drafts: Vec<Draft>,
    rng: Pcg64Mcg,
}

impl Sampler {
    /// `count` conjectures of at most `limit` choices each, prompted with the difficulty `label`.
    pub(crate) fn new(
        calculus: Arc<Calculus>,
        grammar: Arc<Grammar>,
        count: usize,
        limit: usize,
        label: usize,
        seed: u64,
    ) -> Self {
        let drafts = vec![Draft::new(&grammar, limit); count];
        let rng = Pcg64Mcg::seed_from_u64(seed);
        Sampler { calculus, grammar, label, prompt: Prompt::default(), read: 0, drafts, rng }
    }

    pub(crate) fn after(self, prompt: Prompt) -> Self {
        Sampler { prompt, ..self }
    }

    /// The next token of each unfinished conjecture, with that conjecture's number. They share the
    /// prompt, so it is read once, under the last number.
    pub fn pending(&self) -> impl Iterator<Item = (usize, Token)> {
        let shared =
            self.drafts.len().checked_sub(1).zip(self.prompt.tokens.get(self.read).copied());
        let drafts = if shared.is_some() { &[] } else { &self.drafts[..] };
        let unfinished = drafts.iter().enumerate().filter(|(_, draft)| !draft.is_complete());
        shared
            .into_iter()
            .chain(unfinished.map(|(number, draft)| (number, draft.token(self.label))))
    }

    /// Makes one choice in each unfinished conjecture. `logits` has a row for each of them, and is
    /// added to the grammar's priors.
    pub fn advance(&mut self, logits: Option<&[f32]>) -> Result<(), String> {
        let grammar = &*self.grammar;
        let expected = self.pending().count() * grammar.choices();
        if logits.is_some_and(|all| all.len() != expected || !all.iter().all(|x| x.is_finite())) {
            return Err(
                "the network's logits are not finite, or do not fit the conjectures".to_owned()
            );
        }
        if self.read < self.prompt.tokens.len() {
            self.read += 1;
            return Ok(());
        }
        let mut rows = logits.unwrap_or_default().chunks(grammar.choices());
        for draft in self.drafts.iter_mut().filter(|draft| !draft.is_complete()) {
            let row = rows.next();
            // The largest score after Gumbel noise is a sample from the softmax.
            let priors = self.prompt.priors(grammar, draft);
            let allowed = priors.into_iter().enumerate().filter(|(_, p)| p.is_finite());
            let scored = allowed.map(|(choice, prior)| {
                let noise = -(-self.rng.random::<f64>().ln()).ln();
                (choice, (prior + row.map_or(0.0, |row| row[choice])) as f64 + noise)
            });
            let (choice, _) =
                scored.max_by(|a, b| a.1.total_cmp(&b.1)).expect("some choice is allowed");
            draft.choose(grammar, choice);
        }
        Ok(())
    }

    /// The finished conjectures. Equal statements print alike.
    pub fn statements(&self) -> Vec<String> {
        let mut env = self.calculus.workspace();
        let finished = self.drafts.iter().filter(|draft| draft.is_complete());
        let print = |draft: &Draft| {
            let statement = build(&self.grammar, &mut env, &draft.choices);
            Printer::new(&env, self.calculus.signature()).show(statement)
        };
        finished.map(print).collect()
    }
}

/// The statement as the sampler would write it after `prompt` and `label`; `None` if it never could.
pub fn encode_conjecture(
    grammar: &Grammar,
    env: &mut Env,
    statement: Term,
    prompt: &Prompt,
    label: usize,
    limit: usize,
) -> Option<Encoded> {
    let choices = spell(grammar, env, statement)?;
    let mut draft = Draft::new(grammar, limit);
    let mut encoded = Encoded { tokens: prompt.tokens.clone(), ..Encoded::default() };
    for &choice in &choices {
        let priors = prompt.priors(grammar, &draft);
        if !priors[choice].is_finite() {
            return None;
        }
        encoded.tokens.push(draft.token(label));
        encoded.choices.push(choice as u32);
        encoded.priors.extend(priors);
        draft.choose(grammar, choice);
    }
    (draft.is_complete() && build(grammar, env, &choices) == statement).then_some(encoded)
}

#[cfg(test)]
mod tests {
    use crate::fixture::{
        BAGS, LISTS, LOGIC, NAT, ORDERS, ZERO_ADD, engine, equates_bags, sampled,
    };

    #[test]
    fn samples_follow_the_seed_and_are_canonical_statements() {
        for engine in [LISTS, LOGIC, ORDERS].map(engine) {
            let (statements, env) = (sampled(&engine, 50, 0), &mut engine.calculus.workspace());
            assert_eq!(statements, sampled(&engine, 50, 0));
            assert_ne!(statements, sampled(&engine, 50, 1));
            for text in statements {
                let statement = engine.calculus.statement(env, &text).unwrap();
                assert_eq!(engine.calculus.show(env, statement), text);
            }
        }
    }

    #[test]
    fn logits_steer_it_to_the_statement_that_was_encoded() {
        let engine = engine(NAT);
        let encode =
            |limit| engine.encode_conjectures(&[(2, ZERO_ADD.into())], limit).unwrap().remove(0);
        let (encoded, mut sampler) = (encode(5).unwrap(), engine.sampler(1, 5, 2, 0));
        assert!(encode(4).is_none() && sampler.advance(Some(&[0.0])).is_err());
        for (&choice, &token) in encoded.choices.iter().zip(&encoded.tokens) {
            assert_eq!(sampler.pending().next(), Some((0, token)));
            let mut logits = vec![0.0; engine.choices()];
            logits[choice as usize] = 100.0;
            sampler.advance(Some(&logits)).unwrap();
        }
        assert_eq!(sampler.statements(), [ZERO_ADD]);
    }

    #[test]
    fn no_sample_equates_members_of_a_sort_without_equality() {
        let engine = engine(BAGS);
        let statements = sampled(&engine, 200, 0);
        assert!(statements.iter().any(|text| text.contains(": bag")));
        assert!(!statements.iter().any(|text| equates_bags(&engine, text)));
        assert!(equates_bags(&engine, "(= none none)"));
    }
}
