//! The instances of equations that fit a goal. All occurrences of a subterm share theirs.

use std::ops::Range;

use peano_syntax::Bindings;

use super::recipe::Recipe;
use crate::theory::Lazy;

/// An instance, by its place among all, that fits at the position that the recipe names.
#[derive(Clone, Copy)]
pub struct Fit {
    pub recipe: Recipe,
    pub instance: usize,
}

pub struct Instance<'a> {
    pub bindings: Bindings<'a>,
    /// That of its first fit.
    pub recipe: Recipe,
    /// Its other side, once built, and how many terms the environment then had.
    pub new: Option<(Lazy, usize)>,
}

#[derive(Default)]
pub struct Fits<'a> {
    pub list: Vec<Fit>,
    pub instances: Vec<Instance<'a>>,
}

impl<'a> Fits<'a> {
    pub fn add(&mut self, recipe: Recipe, bindings: Bindings<'a>) {
        self.list.push(Fit { recipe, instance: self.instances.len() });
        self.instances.push(Instance { bindings, recipe, new: None });
    }

    /// Adds these again, at the position with this number.
    pub fn repeat(&mut self, earlier: Range<usize>, number: usize) {
        let start = self.list.len();
        self.list.extend_from_within(earlier);
        for Fit { recipe, .. } in &mut self.list[start..] {
            recipe.site = 2 * number as u16 + recipe.site % 2;
        }
    }

    /// For each fit, the measure of its instance and its own place.
    pub fn ranks<T: Copy>(&self, measure: impl Fn(&Instance) -> T) -> Vec<(T, usize)> {
        let measures: Vec<T> = self.instances.iter().map(measure).collect();
        self.list.iter().map(|fit| measures[fit.instance]).zip(0..).collect()
    }
}
