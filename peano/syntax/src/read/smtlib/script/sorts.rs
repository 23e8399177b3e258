//! Reading sorts, and the commands that name them.

use super::scope::{Scope, SortName, distinct_names};
use super::unsupported::unknown;
use crate::read::smtlib::limits::{MAX_SORT_SIZE, Read};
use crate::read::smtlib::problem::{Family, FamilyKind, Sort, Variable};
use crate::read::smtlib::sexpr::{Form, Sexpr};
use crate::text::Fault;

impl<'a> Scope<'a> {
    pub fn sort(&mut self, written: &Sexpr<'a>) -> Read<Sort> {
        let (head, arguments) = match written.as_list() {
            None => (written, &[][..]),
            Some([first, name, ..]) if first.word() == Some("_") => {
                let name = name.symbol("a sort")?;
                return Err(unknown(written, "the indexed sort ", name, [].into_iter()));
            }
            Some([head, arguments @ ..]) if !arguments.is_empty() => (head, arguments),
            Some(_) => return Err(written.malformed("a sort")),
        };
        let name = head.symbol("a sort")?;
        let parameter = self.parameters.iter().find(|(own, _)| *own == name);
        if let (Some(&(_, sort)), []) = (parameter, arguments) {
            return Ok(sort);
        }
        let meaning = self.sort_names.get(name).cloned();
        let arity = match &meaning {
            Some(SortName::Family(family)) => self.problem.sorts.families[*family].arity,
            Some(SortName::Abbreviation { parameters, .. }) => parameters.len(),
            None if matches!(name, "=>" | "->") => arguments.len().max(2),
            None => return Err(unknown(head, "the sort ", name, self.sort_names.keys().copied())),
        };
        if arguments.len() != arity {
            return Err(wrong_count(written, name, arity, arguments.len()));
        }
        let arguments = self.sorts(arguments)?;
        let sorts = &mut self.problem.sorts;
        let sort = match meaning {
            Some(SortName::Family(family)) => {
                if self.open_family.is_some_and(|first| family >= first) && sorts.grow(&arguments) {
                    return Err(polymorphic_recursion(written, name));
                }
                sorts.apply(family, arguments)
            }
            Some(SortName::Abbreviation { parameters, sort }) => {
                sorts.substitute(sort, &parameters, &arguments)
            }
            None => {
                let inputs = arguments[..arity - 1].iter().rev();
                inputs.fold(arguments[arity - 1], |output, &input| sorts.arrow(input, output))
            }
        };
        self.require_small(sort, written.at)
    }

    pub fn sorts(&mut self, written: &[Sexpr<'a>]) -> Read<Vec<Sort>> {
        written.iter().map(|sort| self.sort(sort)).collect()
    }

    pub fn require_small(&self, sort: Sort, at: usize) -> Read<Sort> {
        if self.problem.sorts.size(sort) > MAX_SORT_SIZE {
            let limit = format!("the limit of {MAX_SORT_SIZE} symbols");
            return Err(Fault::new(at, format!("this needs a sort that is larger than {limit}")));
        }
        Ok(sort)
    }

    /// Reads `((NAME SORT) ...)`.
    pub fn variables(&mut self, written: &Sexpr<'a>) -> Read<(Vec<&'a str>, Vec<Variable>)> {
        let pairs = written.list("a list of variables with their sorts")?.iter();
        let pairs: Vec<_> =
            pairs.map(|pair| pair.tuple::<2>("(NAME SORT)")).collect::<Read<_>>()?;
        let names = distinct_names(pairs.iter().map(|[name, _]| name))?;
        let mut variables = Vec::new();
        for (name, [_, sort]) in names.iter().zip(pairs) {
            let sort = self.sort(sort)?;
            variables.push(self.problem.variable(name, sort));
        }
        Ok((names, variables))
    }

    /// Puts new parameters with these names in place of the present ones.
    pub fn open_parameters(&mut self, written: &Sexpr<'a>) -> Read<()> {
        let names = distinct_names(written.list("a list of sort parameters")?)?;
        if names.len() > MAX_SORT_SIZE {
            return Err(written.fault(format!("more parameters than the limit of {MAX_SORT_SIZE}")));
        }
        let sorts = &mut self.problem.sorts;
        let parameter = |name| (name, sorts.constant(name, written.at, FamilyKind::Parameter));
        self.parameters = names.into_iter().map(parameter).collect();
        Ok(())
    }

    /// What stands under `(par (NAME ...) _)`, with those parameters open; or `written`, with none.
    pub fn under_par<'s>(&mut self, written: &'s Sexpr<'a>) -> Read<&'s Sexpr<'a>> {
        self.parameters.clear();
        match written.after("par") {
            None => Ok(written),
            Some([names, inner]) => self.open_parameters(names).map(|()| inner),
            Some(_) => Err(written.malformed("(par (NAME ...) ...)")),
        }
    }

    /// Declares a family, which is opaque until it is given constructors.
    pub fn declare_sort(&mut self, written: &Sexpr<'a>, arity: usize) -> Read<usize> {
        let families = &mut self.problem.sorts.families;
        let (name, family) = (written.symbol("the name of a sort")?.to_owned(), families.len());
        families.push(Family { name, at: written.at, arity, kind: FamilyKind::Opaque });
        self.name_sort(written, SortName::Family(family))?;
        Ok(family)
    }

    pub fn define_sort(&mut self, [name, parameters, sort]: [&Sexpr<'a>; 3]) -> Read<()> {
        self.open_parameters(parameters)?;
        let sort = self.sort(sort)?;
        self.name_sort(name, SortName::Abbreviation { parameters: self.parameter_sorts(), sort })
    }
}

pub fn arity(written: &Sexpr) -> Read<usize> {
    let Form::Numeral(digits) = written.form else {
        return Err(written.expected("the number of the sort's parameters"));
    };
    let arity = digits.parse().ok().filter(|&arity| arity <= MAX_SORT_SIZE);
    arity.ok_or_else(|| written.fault(format!("more parameters than the limit of {MAX_SORT_SIZE}")))
}

pub fn wrong_count(written: &Sexpr, name: &str, expected: usize, found: usize) -> Fault {
    let plural = if expected == 1 { "" } else { "s" };
    written.fault(format!("`{name}` takes {expected} argument{plural}, and is given {found}"))
}

pub fn polymorphic_recursion(written: &Sexpr, name: &str) -> Fault {
    written.fault(format!(
        "polymorphic recursion is not supported: `{name}` is used at a larger sort in its own \
         definition"
    ))
}
