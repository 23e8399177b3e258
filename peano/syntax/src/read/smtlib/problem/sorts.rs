//! Sorts, interned: each is a family, such as `list`, applied to sorts.

use std::ops::Range;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sort(pub usize);

impl Sort {
    pub const BOOL: Sort = Sort(0);
    pub const INT: Sort = Sort(1);
}

const ARROW: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FamilyKind {
    Integers,
    Arrow,
    Opaque,
    /// Bound by `par`. In a goal it is an opaque sort.
    Parameter,
    /// With the declarations of its constructors.
    Datatype(Range<usize>),
}

pub struct Family {
    pub name: String,
    pub at: usize,
    pub arity: usize,
    pub kind: FamilyKind,
}

struct Entry {
    family: usize,
    arguments: Vec<Sort>,
    size: usize,
    has_parameter: bool,
}

pub struct Sorts {
    pub families: Vec<Family>,
    entries: Vec<Entry>,
    interned: FxHashMap<(usize, Vec<Sort>), Sort>,
}

impl Sorts {
    pub fn new() -> Self {
        let mut sorts =
            Sorts { families: Vec::new(), entries: Vec::new(), interned: FxHashMap::default() };
        sorts.constant("Bool", 0, FamilyKind::Datatype(0..2));
        sorts.constant("Int", 0, FamilyKind::Integers);
        sorts.families.push(Family { name: "=>".into(), at: 0, arity: 2, kind: FamilyKind::Arrow });
        sorts
    }

    /// The only sort of a new family.
    pub fn constant(&mut self, name: &str, at: usize, kind: FamilyKind) -> Sort {
        self.families.push(Family { name: name.to_owned(), at, arity: 0, kind });
        self.apply(self.families.len() - 1, Vec::new())
    }

    pub fn apply(&mut self, family: usize, arguments: Vec<Sort>) -> Sort {
        let size = arguments.iter().fold(1usize, |sum, &sort| sum.saturating_add(self.size(sort)));
        let has_parameter = self.families[family].kind == FamilyKind::Parameter
            || arguments.iter().any(|&sort| self.has_parameter(sort));
        *self.interned.entry((family, arguments.clone())).or_insert_with(|| {
            self.entries.push(Entry { family, arguments, size, has_parameter });
            Sort(self.entries.len() - 1)
        })
    }

    pub fn arrow(&mut self, input: Sort, output: Sort) -> Sort {
        self.apply(ARROW, vec![input, output])
    }

    pub fn as_arrow(&self, sort: Sort) -> Option<(Sort, Sort)> {
        let Entry { family, arguments, .. } = &self.entries[sort.0];
        (*family == ARROW).then(|| (arguments[0], arguments[1]))
    }

    pub fn family_index(&self, sort: Sort) -> usize {
        self.entries[sort.0].family
    }

    pub fn family(&self, sort: Sort) -> &Family {
        &self.families[self.family_index(sort)]
    }

    pub fn arguments(&self, sort: Sort) -> &[Sort] {
        &self.entries[sort.0].arguments
    }

    pub fn size(&self, sort: Sort) -> usize {
        self.entries[sort.0].size
    }

    pub fn has_parameter(&self, sort: Sort) -> bool {
        self.entries[sort.0].has_parameter
    }

    pub fn is_opaque(&self, sort: Sort) -> bool {
        matches!(self.family(sort).kind, FamilyKind::Opaque | FamilyKind::Parameter)
    }

    /// The declarations of its constructors: none, unless it is a datatype.
    pub fn constructors(&self, sort: Sort) -> Range<usize> {
        if let FamilyKind::Datatype(range) = &self.family(sort).kind { range.clone() } else { 0..0 }
    }

    /// Whether recursion at these arguments leads to ever larger sorts.
    pub fn grow(&self, arguments: &[Sort]) -> bool {
        arguments.iter().any(|&sort| self.has_parameter(sort) && self.size(sort) > 1)
    }

    pub fn substitute(&mut self, sort: Sort, parameters: &[Sort], values: &[Sort]) -> Sort {
        if !self.has_parameter(sort) {
            return sort;
        }
        if let Some(index) = parameters.iter().position(|&parameter| parameter == sort) {
            return values[index];
        }
        let mut arguments = self.arguments(sort).to_vec();
        for argument in &mut arguments {
            *argument = self.substitute(*argument, parameters, values);
        }
        self.apply(self.family_index(sort), arguments)
    }

    /// Extends `values` so that they turn `pattern` into `sort`, if that can be done.
    pub fn bind(
        &self,
        pattern: Sort,
        sort: Sort,
        parameters: &[Sort],
        values: &mut [Option<Sort>],
    ) -> bool {
        if let Some(index) = parameters.iter().position(|&parameter| parameter == pattern) {
            return *values[index].get_or_insert(sort) == sort;
        }
        let mut pairs = self.arguments(pattern).iter().zip(self.arguments(sort));
        self.family_index(pattern) == self.family_index(sort)
            && pairs.all(|(&pattern, &sort)| self.bind(pattern, sort, parameters, values))
    }

    pub fn mentions(&self, sort: Sort, part: Sort) -> bool {
        sort == part || self.arguments(sort).iter().any(|&sort| self.mentions(sort, part))
    }

    /// As SMT-LIB writes it.
    pub fn show(&self, sort: Sort) -> String {
        let name = &self.family(sort).name;
        let arguments: Vec<_> = self.arguments(sort).iter().map(|&sort| self.show(sort)).collect();
        if arguments.is_empty() {
            name.clone()
        } else {
            format!("({name} {})", arguments.join(" "))
        }
    }
}
