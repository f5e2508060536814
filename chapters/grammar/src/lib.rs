//! First and Follow sets, LL parsing and grammar transformations.
