//! Passes that change a function's shape and names, and not its work.

use phasebook_core::middle::ssa::{Block, Exit, Function, Var};
use phasebook_core::support::Table;
use phasebook_core::support::flow::{Cfg, Dominators, Loops};

/// Gives each loop a *preheader*: one block through which it is entered, and that leads nowhere
/// else. Code put there runs once, and only if the loop does.
pub fn add_preheaders(function: &mut Function) {
    if !function.may_loop() {
        return;
    }
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    for &header in cfg.reverse_postorder() {
        let predecessors = cfg.predecessors(header);
        let is_outside = |from: &&_| !dominators.dominates(header, **from);
        if predecessors.iter().all(|from| is_outside(&from)) {
            continue;
        }
        let entries: Vec<_> = predecessors.iter().filter(is_outside).copied().collect();
        if matches!(entries[..], [only] if cfg.successors(only).len() == 1) {
            continue;
        }
        let params = function.blocks[header].params.iter();
        let params: Vec<Var> = params.map(|&old| function.vars.push(function.vars[old])).collect();
        let exit = Exit::jump(header, params.iter().map(|&param| param.into()).collect());
        let preheader = function.blocks.push(Block { exit, ..Block::new(params) });
        for from in entries {
            let edges = function.blocks[from].exit.edges_mut();
            edges.filter(|edge| edge.target == header).for_each(|edge| edge.target = preheader);
        }
    }
}

/// Orders the blocks so that each loop is in one piece, and numbers the variables without gaps.
pub fn renumber(function: &mut Function) {
    if function.may_loop() {
        let cfg = Cfg::new(function);
        function.reorder_blocks(Loops::new(&cfg, &Dominators::new(&cfg)).order());
    }
    let old_types = std::mem::take(&mut function.vars);
    let mut names = Table::filled(old_types.len(), Var(0));
    for var in function.blocks.values_mut().flat_map(Block::definitions_mut) {
        names[*var] = function.vars.push(old_types[*var]);
        *var = names[*var];
    }
    function.replace_uses(|var| names[var].into());
}
