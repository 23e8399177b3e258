//! Ordered rewriting with the active equations.

use std::sync::Arc;

use super::fact::{Fact, Step};
use super::index::{Index, Places};
use super::order::{Grounding, Order};
use super::term::{Cell, Equation, canonical, close, sides, substitute, subterm, terms, variables};

/// Normalising gives up after so many rewrites.
const MAX_REWRITES: usize = 2000;

/// One direction of an equation.
pub struct Rule {
    /// Its sides, with variables numbered in order.
    cells: Vec<Cell>,
    pub fact: Arc<Fact>,
    pub is_forwards: bool,
    /// Its left side is the greater in every instance.
    pub is_oriented: bool,
    /// Its right side has no variable of its own.
    pub can_rewrite: bool,
    pub is_active: bool,
}

impl Rule {
    pub fn sides(&self) -> Equation<'_> {
        sides(&self.cells)
    }

    pub fn step(&self, at: usize, result: Vec<Cell>) -> Step {
        Step { at, by: self.fact.clone(), is_forwards: self.is_forwards, result }
    }

    fn instantiate(&self, redex: &[Cell], places: &Places, out: &mut Vec<Cell>) -> Option<()> {
        let place = |leaf: Cell| leaf.is_variable().then(|| places[leaf.number()] as usize);
        out.clear();
        substitute(self.sides().1, &|leaf| place(leaf).map(|at| subterm(redex, at)), out)
    }
}

pub struct Rewriter {
    pub order: Order,
    pub rules: Vec<Rule>,
    /// The active rules, by their left sides.
    pub index: Index<u32>,
}

impl Rewriter {
    pub fn new(order: Order) -> Self {
        Rewriter { order, rules: Vec::new(), index: Index::new() }
    }

    /// Makes a rule of each direction in which a fact without conditions may descend.
    pub fn add(&mut self, fact: &Arc<Fact>) {
        let (left, right) = fact.conclusion();
        for (left, right, is_forwards) in [(left, right, true), (right, left, false)] {
            let cells = canonical(&[left, right]);
            if self.order.may_exceed(left, right) && (is_forwards || cells != fact.cells) {
                self.rules.push(Rule {
                    cells,
                    fact: fact.clone(),
                    is_forwards,
                    is_oriented: self.order.is_greater(left, right, None),
                    can_rewrite: variables(right) & !variables(left) == 0,
                    is_active: false,
                });
            }
        }
    }

    pub fn set_active(&mut self, number: u32, is_active: bool) {
        let rule = &mut self.rules[number as usize];
        rule.is_active = is_active;
        let entries = self.index.entries(rule.sides().0);
        entries.retain(|&entry| entry != number);
        entries.extend(is_active.then_some(number));
    }

    /// Whether a rule rewrites one of the terms, or a part of one.
    pub fn is_reducible(&self, cells: &[Cell]) -> bool {
        let (mut scratch, mut positions) = (Vec::new(), 0..cells.len());
        positions.any(|at| {
            !cells[at].is_variable() && self.find(subterm(cells, at), None, &mut scratch).is_some()
        })
    }

    pub fn rewrites_root(&self, term: &[Cell]) -> bool {
        self.find(term, None, &mut Vec::new()).is_some()
    }

    fn find(
        &self,
        redex: &[Cell],
        grounding: Option<&Grounding>,
        scratch: &mut Vec<Cell>,
    ) -> Option<(&Rule, Places)> {
        let mut found = None;
        self.index.any_generalisation(redex, &mut |number, places| {
            let rule = &self.rules[number as usize];
            let descends = rule.is_oriented
                || rule.can_rewrite
                    && rule.instantiate(redex, places, scratch).is_some()
                    && self.order.is_greater(redex, scratch, grounding);
            if descends {
                found = Some((rule, *places));
            }
            descends
        });
        found
    }
}

/// Normalises innermost first. Its buffers serve one call after another.
#[derive(Default)]
pub struct Normaliser {
    out: Vec<Cell>,
    /// The redexes whose results are being built.
    redexes: Vec<Cell>,
    scratch: Vec<Cell>,
    rewrites: usize,
    /// While it is there, each rewrite is added.
    pub trace: Option<Vec<Step>>,
}

type Setting<'a> = (&'a Rewriter, Option<&'a Grounding>);

impl Normaliser {
    /// The normal forms of some terms, unless they are too large or too far.
    pub fn normalise(&mut self, setting: Setting, cells: &[Cell]) -> Option<&[Cell]> {
        self.out.clear();
        self.redexes.clear();
        self.rewrites = 0;
        self.build(setting, cells, None)?;
        Some(&self.out)
    }

    /// `values` says where in a redex the variables' values lie, which are normal already.
    fn build(
        &mut self,
        setting: Setting,
        cells: &[Cell],
        values: Option<(usize, &Places)>,
    ) -> Option<()> {
        for term in terms(cells) {
            match values {
                Some((redex, places)) if term[0].is_variable() => {
                    let at = redex + places[term[0].number()] as usize;
                    self.out.extend_from_slice(subterm(&self.redexes, at));
                }
                None if term[0].is_variable() => self.out.push(term[0]),
                _ => {
                    let start = self.out.len();
                    self.out.push(term[0]);
                    self.build(setting, &term[1..], values)?;
                    close(&mut self.out, start)?;
                    self.reduce(setting, start)?;
                }
            }
        }
        Some(())
    }

    fn reduce(&mut self, setting: Setting, start: usize) -> Option<()> {
        let redex = &self.out[start..];
        let Some((rule, places)) = setting.0.find(redex, setting.1, &mut self.scratch) else {
            return Some(());
        };
        self.rewrites = Some(self.rewrites + 1).filter(|&count| count <= MAX_REWRITES)?;
        if let Some(trace) = &mut self.trace {
            rule.instantiate(redex, &places, &mut self.scratch)?;
            trace.push(rule.step(start, self.scratch.clone()));
        }
        let base = self.redexes.len();
        self.redexes.extend_from_slice(redex);
        self.out.truncate(start);
        self.build(setting, rule.sides().1, Some((base, &places)))?;
        self.redexes.truncate(base);
        Some(())
    }
}
