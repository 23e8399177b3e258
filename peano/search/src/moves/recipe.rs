//! What a graph keeps of a move that it has not taken: enough to find it again.

const SITE_BITS: u32 = 15;
const ORDINAL_BITS: u32 = 12;
/// So many of each fit into a [`Recipe`].
pub const MAX_SITES: usize = 1 << SITE_BITS;
pub const MAX_ORDINALS: usize = 1 << ORDINAL_BITS;
pub const MAX_FINDERS: usize = 1 << (u32::BITS - SITE_BITS - ORDINAL_BITS);

/// How to find a move of a state again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Recipe {
    /// The number of its finder.
    pub finder: u8,
    /// Counted through the premises and lemmas, then the hypotheses.
    pub rule: u16,
    /// Where or how the rule is used, as its finder counts.
    pub site: u16,
    /// Among the moves that this rule gives at this site.
    pub ordinal: u16,
}

impl Recipe {
    /// Six bytes, which is all that a graph keeps of a move not yet taken.
    pub fn packed(self) -> [u16; 3] {
        let rest = (self.finder as u32) << SITE_BITS | self.site as u32;
        let rest = rest << ORDINAL_BITS | self.ordinal as u32;
        [self.rule, (rest >> 16) as u16, rest as u16]
    }

    pub fn unpacked([rule, high, low]: [u16; 3]) -> Self {
        let rest = (high as usize) << 16 | low as usize;
        let (rest, ordinal) = (rest / MAX_ORDINALS, (rest % MAX_ORDINALS) as u16);
        Recipe { finder: (rest / MAX_SITES) as u8, rule, site: (rest % MAX_SITES) as u16, ordinal }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_field_survives_packing_at_its_largest() {
        let (finder, site) = (MAX_FINDERS as u8 - 1, MAX_SITES as u16 - 1);
        let full = Recipe { finder, rule: u16::MAX, site, ordinal: MAX_ORDINALS as u16 - 1 };
        assert_eq!(full.packed(), [u16::MAX; 3]);
        for recipe in [
            full,
            Recipe { finder: 0, ..full },
            Recipe { rule: 0, ..full },
            Recipe { site: 0, ..full },
            Recipe { ordinal: 0, ..full },
            Recipe { finder: 3, rule: 5, site: 7, ordinal: 11 },
        ] {
            assert_eq!(Recipe::unpacked(recipe.packed()), recipe);
        }
    }
}
