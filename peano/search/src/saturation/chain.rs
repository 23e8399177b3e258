//! Proofs as chains of equal terms, read off the derivations of facts.

use std::sync::Arc;

use super::fact::{Fact, Origin};
use super::symbols::Symbols;
use super::term::{Cell, equations, replace, sides, subterm, terms};
use super::unify::Matching;

/// That of an atom ends in [`Cell::TRUE`].
#[derive(Clone)]
pub struct Chain {
    pub start: Vec<Cell>,
    pub links: Vec<Link>,
}

/// One rewrite.
#[derive(Clone)]
pub struct Link {
    pub at: usize,
    /// The whole term afterwards.
    pub to: Vec<Cell>,
    pub by: Arc<Fact>,
    pub is_forwards: bool,
    /// One for each condition of the fact.
    pub conditions: Vec<Chain>,
}

impl Link {
    /// Whether a condition needs a proof of its own, so that the link must be a script's last.
    pub fn has_subgoals(&self) -> bool {
        !self.conditions.iter().all(Chain::is_known)
    }
}

impl Chain {
    pub fn empty(start: &[Cell]) -> Self {
        Chain { start: start.to_vec(), links: Vec::new() }
    }

    /// The proof of a derived fact that has no conditions, from the facts before it.
    pub fn of(fact: &Fact, symbols: &Symbols) -> Option<Self> {
        derivation(fact, &fact.cells, &[])?.unfolded(symbols)
    }

    /// Given a ground instance of a fact that concludes a mark: the mark as the goal or the trigger
    /// concluded it, and the proofs of that clause's conditions.
    pub fn conditions(
        fact: &Fact,
        instance: &[Cell],
        symbols: &Symbols,
    ) -> Option<(Vec<Cell>, Vec<Chain>)> {
        let chain = derivation(fact, instance, &[])?;
        let (last, mark) = (chain.links.last()?, chain.term(chain.links.len() - 1));
        if last.by.is_derived() {
            return Chain::conditions(&last.by, &[mark, &last.to].concat(), symbols);
        }
        let conditions = last.conditions.iter().map(|condition| condition.unfolded(symbols));
        Some((symbols.unfold(mark)?, conditions.collect::<Option<_>>()?))
    }

    pub fn end(&self) -> &[Cell] {
        self.term(self.links.len())
    }

    /// The term after so many links.
    pub fn term(&self, links: usize) -> &[Cell] {
        if links == 0 { &self.start } else { &self.links[links - 1].to }
    }

    /// Its links, with those that prove their conditions.
    pub fn count_links(&self) -> usize {
        let inner = self.links.iter().flat_map(|link| &link.conditions);
        self.links.len() + inner.filter(|it| !it.is_known()).map(Chain::count_links).sum::<usize>()
    }

    /// Whether it proves a hypothesis just as that stands.
    pub fn is_known(&self) -> bool {
        matches!(&self.links[..], [Link { at: 0, is_forwards: true, by, .. }]
            if matches!(by.origin, Origin::Known(_)))
    }

    /// Adds a link, or cuts out the loop that it would close.
    pub fn push(&mut self, link: Link) {
        match (0..=self.links.len()).find(|&count| self.term(count) == link.to) {
            Some(count) => self.links.truncate(count),
            None => self.links.push(link),
        }
    }

    fn then(mut self, other: Chain) -> Self {
        other.links.into_iter().for_each(|link| self.push(link));
        self
    }

    fn reversed(self) -> Self {
        let (mut start, mut links) = (self.start, self.links);
        for link in &mut links {
            std::mem::swap(&mut start, &mut link.to);
            link.is_forwards = !link.is_forwards;
        }
        links.reverse();
        Chain { start, links }
    }

    /// Adds what `link` does to its end, by way of `proof`, which proves the link's fact.
    pub fn push_inlined(&mut self, link: &Link, proof: &Chain) -> Option<()> {
        let proof = if link.is_forwards { proof.clone() } else { proof.clone().reversed() };
        let context = self.end().to_vec();
        let instance = [subterm(&context, link.at), subterm(&link.to, link.at)].concat();
        let matching = Matching::of(&[&proof.start, proof.end()].concat(), &instance)?;
        for inner in proof.instance(&matching)?.links {
            let to = replace(&context, link.at, &inner.to)?;
            self.push(Link { at: link.at + inner.at, to, ..inner });
        }
        Some(())
    }

    fn instance(&self, matching: &Matching) -> Option<Self> {
        self.mapped(&|term| matching.apply(term), &|cell| cell.is_variable())
    }

    fn unfolded(&self, symbols: &Symbols) -> Option<Self> {
        self.mapped(&|term| symbols.unfold(term), &|cell| symbols.named(cell).is_some())
    }

    /// With `map` applied to each term. That replaces the leaves for which `is_replaced` holds.
    fn mapped(
        &self,
        map: &impl Fn(&[Cell]) -> Option<Vec<Cell>>,
        is_replaced: &impl Fn(Cell) -> bool,
    ) -> Option<Self> {
        let mut chain = Chain::empty(&map(&self.start)?);
        for link in &self.links {
            let to = map(&link.to)?;
            let moved = |at: usize, &cell| at + if is_replaced(cell) { to[at].size() } else { 1 };
            let at = link.to[..link.at].iter().fold(0, moved);
            let conditions = link.conditions.iter().map(|it| it.mapped(map, is_replaced));
            let (by, conditions) = (link.by.clone(), conditions.collect::<Option<_>>()?);
            chain.push(Link { at, to, by, is_forwards: link.is_forwards, conditions });
        }
        Some(chain)
    }
}

/// Proves the conclusion of `instance`, an instance of the derived `fact`, given its conditions.
fn derivation(fact: &Fact, instance: &[Cell], conditions: &[Chain]) -> Option<Chain> {
    let Origin::Derived { parent, start, steps } = &fact.origin else { return None };
    let mut chains: Vec<_> = terms(start).map(Chain::empty).collect();
    // Loops are cut later, since each step's position counts on all those before it.
    for step in steps {
        let (mut at, mut place) = (step.at, 0);
        while at >= chains[place].end().len() {
            (at, place) = (at - chains[place].end().len(), place + 1);
        }
        let (to, by) = (replace(chains[place].end(), at, &step.result)?, step.by.clone());
        let (is_forwards, conditions) = (step.is_forwards, Vec::new());
        chains[place].links.push(Link { at, to, by, is_forwards, conditions });
    }
    let matching = Matching::of(&fact.cells, instance)?;
    let mut chains = chains.iter().map(|chain| chain.instance(&matching));
    let (left, right) = (chains.next()??, chains.next()??);
    let mut proved = Vec::new();
    while let (Some(one), Some(other)) = (chains.next(), chains.next()) {
        let (one, other) = (one?, other?);
        let joins = |it: &Chain| it.start == one.end() && it.end() == other.end();
        let either_way = conditions.iter().flat_map(|it| [it.clone(), it.clone().reversed()]);
        let middle = [Chain::empty(one.end())].into_iter().chain(either_way).find(joins)?;
        proved.push(one.then(middle).then(other.reversed()));
    }
    let start = matching.apply(start)?;
    debug_assert_eq!(equations(&start).count(), proved.len() + 1);
    let middle = match parent.is_derived() && !parent.is_unit() {
        true => derivation(parent, &start, &proved)?,
        false => {
            let (by, to) = (parent.clone(), right.start.clone());
            let link = Link { at: 0, to, by, is_forwards: true, conditions: proved };
            let mut chain = Chain::empty(&left.start);
            chain.push(link);
            chain
        }
    };
    let chain = left.reversed().then(middle).then(right);
    Some(if chain.start == sides(instance).0 { chain } else { chain.reversed() })
}
