//! Choosing which facts of a proof become lemmas, and which are proved where they are used.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::chain::{Chain, Link};
use super::fact::Fact;
use super::symbols::Symbols;

/// A fact of so few symbols that rests on no hypothesis is a law, and worth a name.
const LAW_SIZE: usize = 9;
/// No longer proof is put inside another, unless it rests on hypotheses.
const MAX_INLINED: usize = 8;

#[derive(Default)]
pub struct Outline {
    /// Each fact's proof from the facts before it, but for those that one rewrite proves.
    direct: FxHashMap<*const Fact, Rc<Chain>>,
    uses: FxHashMap<*const Fact, usize>,
    finished: FxHashMap<*const Fact, Rc<Chain>>,
}

impl Outline {
    /// Rewrites `chains` for readers. The derived facts that they still cite are to be lemmas.
    /// `is_lemma` tells those that have a name already.
    pub fn new(
        chains: &mut [Chain],
        symbols: &Symbols,
        is_lemma: &mut impl FnMut(&Fact) -> bool,
    ) -> Option<Self> {
        let mut outline = Outline::default();
        for chain in chains.iter_mut() {
            *chain = outline.without_aliases(chain, symbols)?;
            outline.count(chain, is_lemma);
        }
        for chain in chains {
            let is_alone = chain.count_links() == 1;
            *chain = inlined(chain, &mut |link| outline.in_place(link, is_alone))?;
        }
        Some(outline)
    }

    /// The proof of a fact that one of its chains or proofs cites.
    pub fn proof(&mut self, fact: &Arc<Fact>) -> Option<Rc<Chain>> {
        let key = Arc::as_ptr(fact);
        if !self.finished.contains_key(&key) {
            let direct = self.direct.get(&key)?.clone();
            let chain = inlined(&direct, &mut |link| self.in_place(link, false))?;
            self.finished.insert(key, Rc::new(chain));
        }
        self.finished.get(&key).cloned()
    }

    fn without_aliases(&mut self, chain: &Chain, symbols: &Symbols) -> Option<Chain> {
        inlined(chain, &mut |link| {
            let key = link.by.is_derived().then_some(Arc::as_ptr(&link.by))?;
            if !self.direct.contains_key(&key) {
                let proof = self.without_aliases(&Chain::of(&link.by, symbols)?, symbols)?;
                self.direct.insert(key, Rc::new(proof));
            }
            self.direct.get(&key).filter(|proof| proof.count_links() <= 1).cloned()
        })
    }

    /// Facts that are lemmas already get no count.
    fn count(&mut self, chain: &Chain, is_lemma: &mut impl FnMut(&Fact) -> bool) {
        for link in &chain.links {
            link.conditions.iter().for_each(|condition| self.count(condition, is_lemma));
            let key = Arc::as_ptr(&link.by);
            if let Some(uses) = self.uses.get_mut(&key) {
                *uses += 1;
            } else if let Some(proof) = self.direct.get(&key).cloned()
                && !is_lemma(&link.by)
            {
                self.uses.insert(key, 1);
                self.count(&proof, is_lemma);
            }
        }
    }

    /// The proof to put in place of a link, if that reads better than a lemma.
    fn in_place(&mut self, link: &Link, is_alone: bool) -> Option<Rc<Chain>> {
        let uses = *self.uses.get(&Arc::as_ptr(&link.by))?;
        let proof = self.proof(&link.by)?;
        let (length, size) = (proof.count_links(), proof.start.len() + proof.end().len());
        let is_better = match link.by.hypotheses {
            0 if size <= LAW_SIZE => uses == 1 && (length <= 2 || is_alone),
            0 => uses == 1 && (length <= MAX_INLINED || is_alone) || length <= 2,
            _ => (uses - 1) * length <= MAX_INLINED && length <= 3 * MAX_INLINED,
        };
        is_better.then_some(proof)
    }
}

/// `chain` with the proofs that `choose` gives in place of their links, where a script allows it.
fn inlined(chain: &Chain, choose: &mut impl FnMut(&Link) -> Option<Rc<Chain>>) -> Option<Chain> {
    let is_deep = |proof: &Chain| proof.links.iter().any(Link::has_subgoals);
    let (mut result, mut has_subgoals) = (Chain::empty(&chain.start), is_deep(chain));
    for link in &chain.links {
        match choose(link) {
            Some(proof) if !is_deep(&proof) || link.at == 0 && !has_subgoals => {
                has_subgoals |= is_deep(&proof);
                result.push_inlined(link, &proof)?;
            }
            _ => {
                let conditions = link.conditions.iter().map(|it| inlined(it, choose));
                let (conditions, by) = (conditions.collect::<Option<_>>()?, link.by.clone());
                result.push(Link { conditions, to: link.to.clone(), by, ..*link });
            }
        }
    }
    Some(result)
}
