//! The bound on the work of finding one state's moves. It is counted and not timed, so a state has
//! the same moves on any machine. A unit is about one node of a term, visited or built.

/// What each finder may spend on a state.
pub const FINDER_WORK: usize = 1 << 19;
/// What a rule may spend whatever those before it took, so that none starves a cheap one.
const LEAST_TURN: usize = 1 << 10;

/// A finder works in turns, such as one a rule. A turn that runs out does no more, so all that it
/// gave is given again by a turn with more to spend. That is why a recipe finds its move.
pub struct Budget {
    left: usize,
    /// One more than the turn may spend, so zero once it has run out.
    turn_limit: usize,
    has_refused: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Budget { left: FINDER_WORK, turn_limit: FINDER_WORK + 1, has_refused: false }
    }
}

impl Budget {
    pub fn start_turn(&mut self) {
        self.turn_limit = LEAST_TURN.max(self.left / 2) + 1;
    }

    /// For finders that have too many turns to promise each something.
    pub fn start_short_turn(&mut self) {
        self.turn_limit = self.left / 2 + 1;
    }

    pub fn left(&self) -> usize {
        self.left
    }

    /// Pays again for earlier short turns that took `work` together, if it is sure that none of
    /// them ran out, and that none would now.
    pub fn spend_again(&mut self, work: usize) -> bool {
        let is_sure = !self.has_refused && 3 * work <= self.left;
        self.left -= if is_sure { work } else { 0 };
        is_sure
    }

    /// Whether the turn can afford `work`.
    #[inline]
    pub fn spend(&mut self, work: usize) -> bool {
        if work >= self.turn_limit {
            (self.turn_limit, self.has_refused) = (0, true);
            return false;
        }
        self.turn_limit -= work;
        self.left = self.left.saturating_sub(work);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_that_ran_out_stays_so_and_leaves_the_next_its_least() {
        let mut budget = Budget::default();
        budget.start_turn();
        assert!(!budget.spend(FINDER_WORK / 2 + 1) && !budget.spend(0));
        let mut spent = 0;
        for _ in 0..100 {
            budget.start_short_turn();
            spent += (0..).take_while(|_| budget.spend(1)).count();
        }
        assert_eq!(spent, FINDER_WORK - 1);
        budget.start_turn();
        assert!(budget.spend(LEAST_TURN) && !budget.spend(1));
    }

    #[test]
    fn turns_are_paid_for_again_only_if_none_could_run_out() {
        let mut budget = Budget::default();
        assert!(budget.spend_again(FINDER_WORK / 4) && !budget.spend_again(FINDER_WORK / 3));
        assert_eq!(budget.left(), FINDER_WORK / 4 * 3);
        budget.start_short_turn();
        assert!(!budget.spend(FINDER_WORK) && !budget.spend_again(1));
    }
}
