//! The verifier of the syntax tree. It checks that:
//!
//! - every id and symbol is in its table;
//! - the expressions form trees: each has at most one parent, which was added after it;
//! - no two declarations share a variable;
//! - the target of an assignment is a variable.

use super::{ExprId, ExprKind, FunctionName, MAX_NESTING, Program, VarId};
use crate::front::Symbol;
use crate::support::{BitSet, Table};
use crate::text::{Malformed, require};

impl Program {
    pub fn verify(&self) -> Result<(), Malformed> {
        let mut used: Vec<ExprId> = self.roots().collect();
        let mut declared: Vec<VarId> =
            self.prototypes().flat_map(|p| p.params.iter().copied()).collect();
        let mut called: Vec<FunctionName> =
            self.prototypes().map(|prototype| prototype.name).collect();
        let mut symbols: Vec<Symbol> = Vec::new();
        for (id, expr) in self.exprs.iter() {
            let first_child = used.len();
            expr.kind.for_each_child(|child| used.push(child));
            require!(
                used[first_child..].iter().all(|&child| child < id),
                "{id} was added before a child of its own"
            );
            match &expr.kind {
                ExprKind::Variable(symbol) => symbols.push(*symbol),
                ExprKind::Variant(it) => symbols.extend([it.enumeration.symbol, it.variant.symbol]),
                ExprKind::Call(call) => called.push(call.callee),
                ExprKind::For(it) => declared.push(it.variable),
                ExprKind::Var(it) => declared.extend(it.variables.iter().map(|pair| pair.0)),
                ExprKind::Assign { target, .. } => {
                    require!(
                        matches!(self[*target].kind, ExprKind::Variable(_)),
                        "{id} assigns to no variable"
                    );
                }
                _ => {}
            }
        }
        each_at_most_once(&used, &self.exprs)?;
        each_at_most_once(&declared, &self.variables)?;

        let results = self.prototypes().map(|prototype| prototype.result);
        for id in
            self.variables.values().map(|variable| variable.annotation).chain(results).flatten()
        {
            require!(self.annotations.get(id).is_some(), "{id} is not in the table of annotations");
        }
        let in_enums = self.enums.values().flat_map(|e| e.variants.iter().chain([&e.name]));
        let in_variables = self.variables.values().map(|variable| &variable.name);
        symbols.extend(
            in_enums.chain(in_variables).chain(self.annotations.values()).map(|name| name.symbol),
        );
        symbols.extend(called.into_iter().filter_map(|name| match name {
            FunctionName::Named(symbol) => Some(symbol),
            _ => None,
        }));
        for symbol in symbols {
            require!(self.names.get(symbol).is_some(), "{symbol} is not in the string table");
        }
        Ok(())
    }

    /// The first expression that is more than [`MAX_NESTING`] deep.
    pub fn too_deep(&self) -> Option<ExprId> {
        let mut heights: Table<ExprId, u32> = Table::filled(self.exprs.len(), 0);
        self.exprs.ids().find(|&id| {
            self[id].kind.for_each_child(|child| heights[id] = heights[id].max(heights[child] + 1));
            heights[id] as usize > MAX_NESTING
        })
    }
}

fn each_at_most_once<I: crate::support::Id, T>(
    ids: &[I],
    table: &Table<I, T>,
) -> Result<(), Malformed> {
    let mut seen = BitSet::new(table.len());
    for &id in ids {
        require!(table.get(id).is_some(), "{id:?} is not in its table");
        require!(seen.insert(id), "{id:?} stands in two places of the tree");
    }
    Ok(())
}
