//! Sets of ids, one bit each.

use std::marker::PhantomData;

use super::Id;

/// A set of ids below a bound that is fixed when it is made. Sets that are combined or compared
/// must have the same bound.
///
/// ```
/// use phasebook_core::{anf::Temp, support::BitSet};
///
/// let mut live = BitSet::new(100);
/// assert!(live.insert(Temp(70)));
/// assert!(!live.insert(Temp(70)));
/// assert_eq!(live.iter().collect::<Vec<_>>(), [Temp(70)]);
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BitSet<I> {
    words: Vec<u64>,
    id: PhantomData<fn(I)>,
}

impl<I: Id> BitSet<I> {
    /// The empty set, with room for the ids below `bound`.
    pub fn new(bound: usize) -> Self {
        BitSet { words: vec![0; bound.div_ceil(64)], id: PhantomData }
    }

    pub fn contains(&self, id: I) -> bool {
        self.words[id.index() / 64] & bit(id) != 0
    }

    /// Returns whether `id` is new.
    pub fn insert(&mut self, id: I) -> bool {
        let is_new = !self.contains(id);
        self.words[id.index() / 64] |= bit(id);
        is_new
    }

    /// Returns whether `id` was there.
    pub fn remove(&mut self, id: I) -> bool {
        let was_there = self.contains(id);
        self.words[id.index() / 64] &= !bit(id);
        was_there
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// Returns whether this set grew.
    pub fn union_with(&mut self, other: &Self) -> bool {
        self.combine(other, |ours, theirs| ours | theirs)
    }

    /// Returns whether this set shrank.
    pub fn intersect_with(&mut self, other: &Self) -> bool {
        self.combine(other, |ours, theirs| ours & theirs)
    }

    /// Returns whether this set shrank.
    pub fn subtract(&mut self, other: &Self) -> bool {
        self.combine(other, |ours, theirs| ours & !theirs)
    }

    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// The members, in increasing order.
    pub fn iter(&self) -> impl Iterator<Item = I> {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let mut rest = word;
            std::iter::from_fn(move || {
                let lowest = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
                rest &= rest - 1;
                Some(I::new(index * 64 + lowest))
            })
        })
    }

    fn combine(&mut self, other: &Self, op: impl Fn(u64, u64) -> u64) -> bool {
        let mut changes = 0;
        for (ours, &theirs) in self.words.iter_mut().zip(&other.words) {
            let combined = op(*ours, theirs);
            changes |= *ours ^ combined;
            *ours = combined;
        }
        changes != 0
    }
}

fn bit(id: impl Id) -> u64 {
    1 << (id.index() % 64)
}

impl<I: Id> Extend<I> for BitSet<I> {
    fn extend<Ids: IntoIterator<Item = I>>(&mut self, ids: Ids) {
        for id in ids {
            self.insert(id);
        }
    }
}

impl<I: Id> std::fmt::Debug for BitSet<I> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
