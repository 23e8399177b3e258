//! What every step knows of the integers: a normal form for polynomials, and linear arithmetic over
//! the hypotheses in force, joined to rewriting after Boyer and Moore ("Integrating decision
//! procedures into heuristic theorem provers", 1988).
//!
//! Deciding computes with machine numbers, and spends. Proving comes after, from the theorems of
//! `integers.p`, and spends nothing, so a step leaves the same goals with proofs and without.
//!
//! Each file calls only those before it: `polynomial`, `notation`, `elimination`, `identities`,
//! `relations`, `certificates`, `knowledge`, `equations`, `computing`, `matching`.

mod certificates;
mod computing;
mod elimination;
mod equations;
mod identities;
mod knowledge;
mod matching;
mod notation;
mod polynomial;
mod relations;
