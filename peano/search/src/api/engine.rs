//! All that is prepared once for a theory.

use std::sync::Arc;

use peano_kernel::Env;
use peano_syntax::Theory;

use crate::conjecture::{Explorer, Grammar, Prompt, Sampler, USEFUL, encode_conjecture};
use crate::encode::{
    Encoded, Symbols, Vocabulary, describe_symbols, encode_lesson, encode_rules, trait_rows,
};
use crate::moves::{MoveSettings, Mover};
use crate::oracle::{Method, Testers};
use crate::theory::Calculus;

/// Immutable, cheap to clone, and shared by all searches.
#[derive(Clone)]
pub struct Engine {
    pub calculus: Arc<Calculus>,
    pub(crate) testers: Arc<Testers>,
    pub(crate) grammar: Arc<Grammar>,
    pub(crate) vocabulary: Arc<Vocabulary>,
}

impl Engine {
    /// Without `premises`, search may use all the theory's rules and those of equality.
    pub fn new(theory: Theory, premises: Option<&[String]>) -> Result<Self, String> {
        let mut calculus = Calculus::new(theory, premises)?;
        let grammar = Arc::new(Grammar::new(&mut calculus.env, &calculus.signature));
        let vocabulary = Arc::new(Vocabulary::new(&calculus.signature, grammar.choices()));
        let calculus = Arc::new(calculus);
        let testers = Arc::new(Testers::new(calculus.clone()));
        Ok(Engine { calculus, testers, grammar, vocabulary })
    }

    /// See [`Calculus::with_lemmas`].
    pub fn with_lemmas(&self, lemmas: &[(u32, String, String)]) -> Result<Self, String> {
        Ok(Engine { calculus: Arc::new(self.calculus.with_lemmas(lemmas)?), ..self.clone() })
    }

    pub(crate) fn mover(&self, settings: MoveSettings) -> Mover {
        Mover::new(self.calculus.clone(), self.testers.clone(), settings)
    }

    pub fn has_tester(&self) -> bool {
        !self.testers.is_empty()
    }

    pub fn tester(&self) -> Option<Method> {
        self.testers.method()
    }

    /// `count` conjectures of at most `limit` choices each, prompted with the difficulty `label`.
    pub fn sampler(&self, count: usize, limit: usize, label: usize, seed: u64) -> Sampler {
        Sampler::new(self.calculus.clone(), self.grammar.clone(), count, limit, label, seed)
    }

    /// The same, prompted with a stuck subgoal and asked for a lemma that its proof would cite.
    pub fn lemma_sampler(
        &self,
        subgoal: &str,
        count: usize,
        limit: usize,
        seed: u64,
    ) -> Result<Sampler, String> {
        let prompt = self.prompt(&mut self.calculus.workspace(), subgoal)?;
        Ok(self.sampler(count, limit, USEFUL, seed).after(prompt))
    }

    fn prompt(&self, env: &mut Env, subgoal: &str) -> Result<Prompt, String> {
        let subgoal = self.calculus.statement(env, subgoal).map_err(|e| e.to_string())?;
        Ok(Prompt::new(&self.grammar, env, subgoal))
    }

    /// For the laws that bear on `goals`, or for all if there are none.
    pub fn explorer(&self, goals: &[String]) -> Result<Explorer, String> {
        Explorer::new(self.calculus.clone(), self.testers.clone(), goals)
    }

    pub fn token_rows(&self) -> usize {
        self.vocabulary.token_rows()
    }

    pub fn trait_rows(&self) -> usize {
        trait_rows(&self.vocabulary)
    }

    /// How many logits the network gives for each choice of a conjecture.
    pub fn choices(&self) -> usize {
        self.grammar.choices()
    }

    pub fn describe_symbols(&self) -> Symbols {
        describe_symbols(
            &self.calculus,
            &self.vocabulary,
            &self.grammar.produced(&self.calculus.env),
        )
    }

    /// The statement of each rule on offer, with its number.
    pub fn encode_rules(&self) -> Vec<(u32, Encoded)> {
        encode_rules(&self.calculus, &self.vocabulary)
    }

    /// Each state and action; `None` where search settles the state without the network.
    pub fn encode_lessons(
        &self,
        lessons: &[(String, Option<String>)],
        settings: MoveSettings,
    ) -> Result<Vec<Option<Encoded>>, String> {
        let mut mover = self.mover(settings);
        let encode = |(state, action): &(String, Option<String>)| {
            encode_lesson(&self.vocabulary, &mut mover, state, action.as_deref())
        };
        lessons.iter().map(encode).collect()
    }

    /// Each label and statement; `None` where the grammar cannot write it within `limit`.
    pub fn encode_conjectures(
        &self,
        labelled: &[(usize, String)],
        limit: usize,
    ) -> Result<Vec<Option<Encoded>>, String> {
        let mut env = self.calculus.workspace();
        let encode = |(label, text): &(usize, String)| {
            let statement = self.calculus.statement(&mut env, text).map_err(|e| e.to_string())?;
            Ok(encode_conjecture(
                &self.grammar,
                &mut env,
                statement,
                &Prompt::default(),
                *label,
                limit,
            ))
        };
        labelled.iter().map(encode).collect()
    }

    /// The same for each stuck subgoal and the lemma that it needed.
    pub fn encode_lemmas(
        &self,
        pairs: &[(String, String)],
        limit: usize,
    ) -> Result<Vec<Option<Encoded>>, String> {
        let mut env = self.calculus.workspace();
        let encode = |(subgoal, lemma): &(String, String)| {
            let prompt = self.prompt(&mut env, subgoal)?;
            let lemma = self.calculus.statement(&mut env, lemma).map_err(|e| e.to_string())?;
            Ok(encode_conjecture(&self.grammar, &mut env, lemma, &prompt, USEFUL, limit))
        };
        pairs.iter().map(encode).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, ZERO_ADD, engine};

    #[test]
    fn lemmas_add_rules_and_share_the_testers() {
        let plain = engine(NAT);
        let extended = plain.with_lemmas(&[(7, "zero_add".into(), ZERO_ADD.into())]).unwrap();
        assert!(Arc::ptr_eq(&plain.testers, &extended.testers) && extended.has_tester());
        assert_eq!(extended.encode_rules().last().unwrap().0, 4 + 7);
        assert_eq!(plain.encode_rules().len(), 4);
    }
}
