//! Copy propagation.
//!
//! In SSA form a variable never changes, so a copy equals its source wherever it is visible, and
//! no data-flow analysis is needed. A parameter that only ever gets one variable is a copy in
//! disguise. The search for those is repeated until it finds none: once per level of nested loops.

use phasebook_core::middle::PropagateCopies;
use phasebook_core::middle::ssa::{Function, Operand, Operation, Program, Var};
use phasebook_core::support::Table;
use phasebook_core::support::flow::{Cfg, Lists};

pub struct CopyProp;

impl PropagateCopies for CopyProp {
    fn propagate_copies(&self, mut program: Program) -> Program {
        program.functions.values_mut().for_each(propagate_in_function);
        program
    }
}

pub fn propagate_in_function(function: &mut Function) {
    let mut sources = Sources { parents: function.vars.ids().collect() };
    for (var, operation) in function.instructions() {
        if let Operation::Copy(Operand::Var(source)) = *operation {
            sources.record(*var, source);
        }
    }
    if function.arguments().next().is_some() {
        find_copied_params(function, &mut sources);
    }
    function.replace_uses(|var| sources.original(var).into());
    function.retain_params(|param| sources.is_original(param));
    for block in function.blocks.values_mut() {
        block.instructions.retain(|&(var, _)| sources.is_original(var));
    }
}

fn find_copied_params(function: &Function, sources: &mut Sources) {
    let arguments = Lists::new(function.vars.len(), function.arguments());
    let cfg = Cfg::new(function);
    let blocks = cfg.reverse_postorder().iter().map(|&label| &function.blocks[label]);
    let mut params: Vec<Var> = blocks.flat_map(|block| &block.params).copied().collect();
    loop {
        let before = params.len();
        params.retain(|&param| {
            let source = only_source(param, arguments.of(param), sources);
            if let Some(source) = source {
                sources.record(param, source);
            }
            source.is_none()
        });
        if params.len() == before {
            break;
        }
    }
}

/// The one variable among the arguments, leaving aside the parameter itself.
fn only_source(param: Var, args: &[Operand], sources: &mut Sources) -> Option<Var> {
    // `None` stands for a constant.
    let originals = args.iter().map(|arg| arg.var().map(|var| sources.original(var)));
    let mut others = originals.filter(|&original| original != Some(param));
    let first = others.next().flatten()?;
    others.all(|other| other == Some(first)).then_some(first)
}

/// A union-find forest, in which copies have one root.
struct Sources {
    /// The variable that each is a copy of, or itself.
    parents: Table<Var, Var>,
}

impl Sources {
    fn record(&mut self, copy: Var, source: Var) {
        self.parents[copy] = source;
    }

    fn is_original(&self, var: Var) -> bool {
        self.parents[var] == var
    }

    /// Follows a chain of copies to its start, and halves the chain on the way.
    fn original(&mut self, mut var: Var) -> Var {
        while !self.is_original(var) {
            self.parents[var] = self.parents[self.parents[var]];
            var = self.parents[var];
        }
        var
    }
}
