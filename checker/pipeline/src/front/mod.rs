//! From source text to A-normal form.

phases! {
    Front {}
}
