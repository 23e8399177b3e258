//! Choosing which facts of a proof become lemmas, and which are proved where they are used.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::chain::{Chain, Link};
use super::fact::{Fact, Origin};
use super::symbols::Symbols;

/// A fact of so few symbols that rests on no hypothesis is a law, and worth a name.
const LAW_SIZE: usize = 9;
/// No longer proof is put inside another, unless it rests on hypotheses.
const MAX_INLINED: usize = 8;

pub struct Outline {
    /// Each fact's proof from the facts before it, but for those that one rewrite proves.
    direct: FxHashMap<*const Fact, Rc<Chain>>,
    uses: FxHashMap<*const Fact, usize>,
    finished: FxHashMap<*const Fact, Rc<Chain>>,
}

impl Outline {
    /// `is_lemma` tells the facts that have a name already.
    pub fn new(
        root: &Arc<Fact>,
        symbols: &Symbols,
        is_lemma: &mut impl FnMut(&Fact) -> bool,
    ) -> Option<Self> {
        let mut outline = Outline {
            direct: FxHashMap::default(),
            uses: FxHashMap::default(),
            finished: FxHashMap::default(),
        };
        let chain = outline.direct(root, symbols)?;
        outline.count(&chain, is_lemma);
        Some(outline)
    }

    /// The proof of one of its facts. The derived facts that this still cites are to be lemmas.
    pub fn proof(&mut self, fact: &Arc<Fact>) -> Option<Rc<Chain>> {
        let key = Arc::as_ptr(fact);
        if !self.finished.contains_key(&key) {
            let direct = self.direct.get(&key)?.clone();
            let chain = inlined(&direct, &mut |link, is_alone| self.in_place(link, is_alone))?;
            self.finished.insert(key, Rc::new(chain));
        }
        self.finished.get(&key).cloned()
    }

    fn direct(&mut self, fact: &Arc<Fact>, symbols: &Symbols) -> Option<Rc<Chain>> {
        let key = Arc::as_ptr(fact);
        if !self.direct.contains_key(&key) {
            let chain = inlined(&Chain::of(fact, symbols)?, &mut |link, _| {
                let proof = link.by.is_derived().then(|| self.direct(&link.by, symbols))??;
                (proof.count_links() <= 1).then_some(proof)
            })?;
            self.direct.insert(key, Rc::new(chain));
        }
        self.direct.get(&key).cloned()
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
/// `choose` is also told whether the link is all that a goal's proof has.
fn inlined(
    chain: &Chain,
    choose: &mut impl FnMut(&Link, bool) -> Option<Rc<Chain>>,
) -> Option<Chain> {
    fn walk(
        chain: &Chain,
        is_goal: bool,
        choose: &mut impl FnMut(&Link, bool) -> Option<Rc<Chain>>,
    ) -> Option<Chain> {
        let mut result = Chain::empty(&chain.start);
        let mut has_subgoals = chain.links.iter().any(Link::has_subgoals);
        for link in &chain.links {
            let is_deep = |proof: &Chain| proof.links.iter().any(Link::has_subgoals);
            match choose(link, is_goal && chain.links.len() == 1) {
                Some(proof) if !is_deep(&proof) || link.at == 0 && !has_subgoals => {
                    has_subgoals |= is_deep(&proof);
                    result.push_inlined(link, &proof)?;
                }
                _ => {
                    let is_goal = matches!(link.by.origin, Origin::Goal);
                    let conditions = link.conditions.iter().map(|it| walk(it, is_goal, choose));
                    let conditions = conditions.collect::<Option<_>>()?;
                    result.push(Link {
                        conditions,
                        to: link.to.clone(),
                        by: link.by.clone(),
                        ..*link
                    });
                }
            }
        }
        Some(result)
    }
    walk(chain, false, choose)
}
