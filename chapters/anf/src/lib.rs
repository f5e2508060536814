//! Translation to A-normal form.
