//! What SMT-LIB has and the reader does not, so that it is refused by name.

use crate::read::smtlib::sexpr::Sexpr;
use crate::text::Fault;

/// Each theory with its sorts and symbols. One that ends in `*` stands for all that start so.
const THEORIES: [(&str, &str); 7] = [
    ("arrays", "Array select store const"),
    ("reals", "Real / to_real to_int is_int"),
    ("bit-vectors", "BitVec bv* concat extract int2bv zero_extend sign_extend"),
    ("floating-point numbers", "FloatingPoint Float16 Float32 Float64 RoundingMode fp fp.* to_fp"),
    ("strings", "String RegLan str.* re.*"),
    ("sequences", "Seq seq.*"),
    ("sets", "Set set.*"),
];

/// The error for a name that is not declared. `what` is "the sort " or nothing.
pub fn unknown<'a>(
    written: &Sexpr,
    what: &str,
    name: &str,
    declared: impl Iterator<Item = &'a str>,
) -> Fault {
    let fits = |own: &str| own.strip_suffix('*').map_or(own == name, |stem| name.starts_with(stem));
    if let Some((theory, _)) = THEORIES.iter().find(|(_, names)| names.split(' ').any(fits)) {
        return written.fault(format!("`{name}` is not supported: {theory} are not read"));
    }
    let is_near = |other: &&str| {
        (3..64).contains(&name.len())
            && other.len().abs_diff(name.len()) <= 1
            && strsim::osa_distance(other, name) == 1
    };
    let hint = match name.strip_prefix('-').filter(|rest| rest.parse::<u128>().is_ok()) {
        Some(digits) => Some(format!("(- {digits})")),
        None => declared.filter(is_near).min().map(str::to_owned),
    };
    let hint = hint.map(|other| format!("; did you mean `{other}`?")).unwrap_or_default();
    written.fault(format!("{what}`{name}` is not declared{hint}"))
}
