//! Interned terms. Bound variables are de Bruijn indices, so terms that differ only in the names
//! of bound variables are one handle.

use rustc_hash::FxHashMap;

/// A handle, meaningful in the [`Env`] that made it and in that one's later clones.
///
/// Handles are deliberately unordered: their numbers depend on what was interned before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term(u32);

/// `Prop : Type : Kind`. `Kind` has no type and cannot be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sort {
    Prop,
    Type,
    Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Sort(Sort),
    /// A de Bruijn index.
    Bound(u32),
    /// A free variable, which is its number together with its type.
    Local(u32, Term),
    /// A constant, by its place among the declarations.
    Const(u32),
    App(Term, Term),
    /// A function: its domain and its body.
    Lam(Term, Term),
    /// A product: its domain and its body.
    Pi(Term, Term),
}

/// A node, and what traversals need to know to skip it.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    node: Node,
    /// One more than the largest index that points outside the term.
    pub loose: u32,
    /// One more than the largest number of a local, those in the types of locals included.
    pub locals: u32,
    /// Nodes of the term read as a tree.
    pub size: u32,
    pub depth: u32,
    /// No redex and no defined constant occurs.
    pub normal: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Constant {
    pub ty: Term,
    pub value: Option<Term>,
}

/// Terms and constants. Both only grow; work that should be forgotten is done in a clone.
#[derive(Clone)]
pub struct Env {
    entries: Vec<Entry>,
    handles: FxHashMap<Node, Term>,
    /// Typing and reduction refuse to go on once there are more terms than this.
    pub(crate) max_terms: usize,
    pub(crate) constants: Vec<Constant>,
    // Both caches stay valid because constants never change and locals carry their types.
    pub(crate) types: FxHashMap<Term, Term>,
    pub(crate) normal_forms: FxHashMap<Term, Term>,
}

impl Default for Env {
    fn default() -> Self {
        Self::new()
    }
}

impl Env {
    pub const PROP: Term = Term(0);
    pub const TYPE: Term = Term(1);
    pub const KIND: Term = Term(2);

    pub fn new() -> Self {
        let mut env = Env {
            entries: Vec::new(),
            handles: FxHashMap::default(),
            max_terms: usize::MAX,
            constants: Vec::new(),
            types: FxHashMap::default(),
            normal_forms: FxHashMap::default(),
        };
        for sort in [Sort::Prop, Sort::Type, Sort::Kind] {
            env.intern(Node::Sort(sort));
        }
        env
    }

    pub fn count_terms(&self) -> usize {
        self.entries.len()
    }

    /// Bounds the memory of what follows: checking fails once this many more terms are made.
    pub fn allow_terms(&mut self, more: usize) {
        self.max_terms = self.entries.len().saturating_add(more);
    }

    #[inline]
    pub fn node(&self, term: Term) -> Node {
        self.entry(term).node
    }

    /// The number of nodes in `term` read as a tree, saturating.
    #[inline]
    pub fn size(&self, term: Term) -> u32 {
        self.entry(term).size
    }

    /// How many binders must enclose `term` to bind all its indices.
    #[inline]
    pub fn loose(&self, term: Term) -> u32 {
        self.entry(term).loose
    }

    /// A number above that of every local in `term`; zero if it has none.
    #[inline]
    pub fn locals(&self, term: Term) -> u32 {
        self.entry(term).locals
    }

    /// The handle of `node`, if it has been made.
    #[inline]
    pub fn find(&self, node: Node) -> Option<Term> {
        self.handles.get(&node).copied()
    }

    pub fn bound(&mut self, index: u32) -> Term {
        self.intern(Node::Bound(index))
    }

    pub fn local(&mut self, number: u32, ty: Term) -> Term {
        self.intern(Node::Local(number, ty))
    }

    pub fn app(&mut self, function: Term, argument: Term) -> Term {
        self.intern(Node::App(function, argument))
    }

    pub fn apps(&mut self, function: Term, arguments: &[Term]) -> Term {
        arguments.iter().fold(function, |applied, &argument| self.app(applied, argument))
    }

    pub fn lam(&mut self, domain: Term, body: Term) -> Term {
        self.intern(Node::Lam(domain, body))
    }

    pub fn pi(&mut self, domain: Term, body: Term) -> Term {
        self.intern(Node::Pi(domain, body))
    }

    #[inline]
    pub(crate) fn entry(&self, term: Term) -> &Entry {
        &self.entries[term.0 as usize]
    }

    pub(crate) fn intern(&mut self, node: Node) -> Term {
        if let Some(term) = self.find(node) {
            return term;
        }
        let term = Term(u32::try_from(self.entries.len()).expect("fewer than 2^32 terms"));
        self.entries.push(self.summarise(node));
        self.handles.insert(node, term);
        term
    }

    fn summarise(&self, node: Node) -> Entry {
        let leaf = Entry { node, loose: 0, locals: 0, size: 1, depth: 1, normal: true };
        let above = |number: u32| number.checked_add(1).expect("variables are numbered below 2^32");
        match node {
            Node::Sort(_) => leaf,
            Node::Bound(index) => Entry { loose: above(index), ..leaf },
            Node::Local(number, ty) => Entry { locals: above(number).max(self.locals(ty)), ..leaf },
            Node::Const(id) => {
                Entry { normal: self.constants[id as usize].value.is_none(), ..leaf }
            }
            Node::App(left, right) | Node::Lam(left, right) | Node::Pi(left, right) => {
                let (left, right) = (self.entry(left), self.entry(right));
                let binds = !matches!(node, Node::App(..));
                let redex = !binds && matches!(left.node, Node::Lam(..));
                Entry {
                    node,
                    loose: left.loose.max(right.loose.saturating_sub(binds as u32)),
                    locals: left.locals.max(right.locals),
                    size: left.size.saturating_add(right.size).saturating_add(1),
                    depth: left.depth.max(right.depth) + 1,
                    normal: left.normal && right.normal && !redex,
                }
            }
        }
    }
}
