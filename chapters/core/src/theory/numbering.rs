//! Giving each distinct list a number.

use std::hash::Hash;
use std::rc::Rc;

use crate::support::{FxHashMap, Id, Table};

/// Numbers lists in the order in which they are first seen: how the subset and LR constructions
/// make a set into a state. Sort a set first, so that equal sets are equal lists.
///
/// It is also a worklist: go through the ids from 0 until [`get`](Self::get) finds no more.
///
/// ```
/// use phasebook_core::theory::{Numbering, State};
///
/// let mut states: Numbering<State, u32> = Numbering::default();
/// assert_eq!(states.number(&[1, 2]), State(0));
/// assert_eq!(states.number(&[7]), State(1));
/// assert_eq!(states.number(&[1, 2]), State(0));
/// assert_eq!(states.get(State(1)).as_deref(), Some(&[7][..]));
/// ```
pub struct Numbering<I, T> {
    ids: FxHashMap<Rc<[T]>, I>,
    lists: Table<I, Rc<[T]>>,
}

impl<I: Id, T: Clone + Eq + Hash> Numbering<I, T> {
    /// The id of `list`, which is the next unused one if the list is new.
    pub fn number(&mut self, list: &[T]) -> I {
        if let Some(&id) = self.ids.get(list) {
            return id;
        }
        let id = self.lists.push(list.into());
        self.ids.insert(self.lists[id].clone(), id);
        id
    }

    /// The list with that id. It is shared, so more can be numbered while it is in use.
    pub fn get(&self, id: I) -> Option<Rc<[T]>> {
        self.lists.get(id).cloned()
    }

    /// Every list, in the order of their ids.
    pub fn lists(&self) -> impl ExactSizeIterator<Item = &[T]> {
        self.lists.values().map(|list| &**list)
    }

    /// How many lists have a number.
    pub fn count(&self) -> usize {
        self.lists.len()
    }
}

impl<I: Id, T> Default for Numbering<I, T> {
    fn default() -> Self {
        Numbering { ids: FxHashMap::default(), lists: Table::new() }
    }
}
