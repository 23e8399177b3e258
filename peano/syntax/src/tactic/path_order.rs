//! The lexicographic path order (Kamin and Lévy, 1980), which says which of two terms is the simpler.

use smallvec::SmallVec;

/// Terms, however they are stored, with a precedence on their heads.
pub trait PathOrder {
    type Term: Copy + Eq;
    type Rank: Ord;

    fn spine(&self, term: Self::Term) -> (Self::Term, SmallVec<[Self::Term; 4]>);

    /// A variable that stands for any term has none, so patterns compare as all their instances do.
    fn rank(&self, head: Self::Term, arguments: usize) -> Option<Self::Rank>;

    fn exceeds(&self, left: Self::Term, right: Self::Term) -> bool {
        let ((f, ours), (g, theirs)) = (self.spine(left), self.spine(right));
        let a_part_does = |parts: &[Self::Term]| {
            parts.iter().any(|&part| part == right || self.exceeds(part, right))
        };
        let exceeds_all = |parts: &[Self::Term]| parts.iter().all(|&part| self.exceeds(left, part));
        if f == g {
            return match ours.iter().zip(&theirs).position(|(a, b)| a != b) {
                Some(first) if self.exceeds(ours[first], theirs[first]) => {
                    exceeds_all(&theirs[first + 1..])
                }
                Some(first) => a_part_does(&ours[first + 1..]),
                None => false,
            };
        }
        match (self.rank(f, ours.len()), self.rank(g, theirs.len())) {
            (Some(high), Some(low)) if high > low => exceeds_all(&theirs),
            _ => a_part_does(&ours),
        }
    }
}
