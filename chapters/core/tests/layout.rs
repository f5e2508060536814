//! On a large program, the front end spends about half its time getting memory for these.

use phasebook_core::front::ast::Expr;
use phasebook_core::front::{Binding, Type};

#[test]
fn what_is_kept_for_each_expression_stays_small() {
    let sizes = [size_of::<Expr>(), size_of::<Option<Binding>>(), size_of::<Type>()];
    assert_eq!(sizes, [24, 8, 4]);
}
