//! Passes that change a function's shape and names, and not its work.

use phasebook_core::middle::ssa::{Block, Exit, Function, Label, Var};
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
        let is_latch = |&from: &Label| dominators.dominates(header, from);
        let predecessors = cfg.predecessors(header);
        if !predecessors.iter().any(is_latch) {
            continue;
        }
        let entries = Vec::from_iter(predecessors.iter().copied().filter(|from| !is_latch(from)));
        let has_preheader = matches!(entries[..], [only] if cfg.successors(only).len() == 1);
        if !has_preheader {
            add_preheader(function, header, &entries);
        }
    }
}

fn add_preheader(function: &mut Function, header: Label, entries: &[Label]) {
    let params = function.blocks[header].params.iter();
    let params: Vec<Var> = params.map(|&old| function.vars.push(function.vars[old])).collect();
    let exit = Exit::jump(header, params.iter().map(|&param| param.into()).collect());
    let preheader = function.blocks.push(Block { exit, ..Block::new(params) });
    for &from in entries {
        for edge in function.blocks[from].exit.edges_mut().filter(|edge| edge.target == header) {
            edge.target = preheader;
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
