//! Two passes that give a predecessor its own copy of a block that ends in a test.
//!
//! Both leave copies, constants and jumps behind for the other passes to tidy.

use phasebook_core::middle::ssa::{Block, Exit, Function, Label, Operand, Var};
use phasebook_core::support::flow::{Cfg, Dominators, Lists, Loops};
use phasebook_core::support::{FxHashMap, Table};

const MAX_THREADED_INSTRUCTIONS: usize = 3;
const MAX_ROTATED_INSTRUCTIONS: usize = 16;

/// Where a block tests a parameter for which some edge passes a constant, as after `a && b`, each
/// edge gets its own test. Those on constants then fold away.
pub fn thread_branches(function: &mut Function) {
    let mut gets_constant = function.vars.map(|_| false);
    for (param, arg) in function.arguments() {
        gets_constant[param] |= arg.constant().is_some();
    }
    let is_decidable = function.blocks.map(|block| is_decided_by(block, &gets_constant));
    if !is_decidable.values().any(|&yes| yes) {
        return;
    }
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let is_header = |label| cfg.predecessors(label).iter().any(|&p| dominators.dominates(label, p));
    let chosen = is_decidable.iter().map(|(label, &yes)| yes && !is_header(label)).collect();
    duplicate(function, &cfg, &dominators, chosen);
}

/// Turns `while c { body }` into `if c { do { body } while c }`, which saves a jump on each pass.
/// The way in gets a copy of the header, and the header itself ends up at the bottom.
pub fn rotate_loops(function: &mut Function) {
    if !function.may_loop() {
        return;
    }
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let mut chosen = function.blocks.map(|_| false);
    for id in loops.ids() {
        let header = loops.header(id);
        let can_leave = |label| cfg.successors(label).iter().any(|&to| !loops.contains(id, to));
        let mut latches = cfg.predecessors(header).iter().filter(|&&from| loops.contains(id, from));
        chosen[header] = can_leave(header)
            && latches.any(|&latch| !can_leave(latch))
            && function.blocks[header].instructions.len() <= MAX_ROTATED_INSTRUCTIONS;
    }
    duplicate(function, &cfg, &dominators, chosen);
}

/// Whether the block is a short test whose outcome follows from parameters that get constants.
fn is_decided_by(block: &Block, gets_constant: &Table<Var, bool>) -> bool {
    let Exit::Branch { condition, .. } = block.exit else { return false };
    let is_known = |operand: Operand| {
        operand.var().is_none_or(|var| gets_constant[var] && block.params.contains(&var))
    };
    if block.params.is_empty() || block.instructions.len() > MAX_THREADED_INSTRUCTIONS {
        return false;
    }
    match block.instructions.iter().find(|&&(var, _)| condition == var.into()) {
        Some((_, operation)) => operation.is_pure() && operation.operands().all(is_known),
        None => is_known(condition),
    }
}

/// Gives each edge into a chosen block, back edges aside, a copy of that block.
fn duplicate(
    function: &mut Function,
    cfg: &Cfg<Label>,
    dominators: &Dominators<Label>,
    mut chosen: Table<Label, bool>,
) {
    if !chosen.values().any(|&yes| yes) {
        return;
    }
    pass_definitions_on(function, cfg, dominators, &mut chosen);
    // Last first: a copy then shares the copies that its original leads to, and growth is linear.
    for &label in cfg.reverse_postorder().iter().rev().filter(|&&label| chosen[label]) {
        for &from in cfg.predecessors(label) {
            if !dominators.dominates(label, from) {
                let copy = copy_block(function, label);
                let mut edges = function.blocks[from].exit.edges_mut();
                edges.find(|edge| edge.target == label).expect("one per predecessor").target = copy;
            }
        }
    }
    function.remove_unreachable_blocks();
}

/// A copied block no longer dominates anything, so other blocks must stop using its variables.
/// Its children in the dominator tree take them as parameters, and the uses below are renamed.
fn pass_definitions_on(
    function: &mut Function,
    cfg: &Cfg<Label>,
    dominators: &Dominators<Label>,
    chosen: &mut Table<Label, bool>,
) {
    let escaping = escaping_definitions(function);
    let mut inherited: Table<Label, &[Var]> = function.blocks.map(|_| &[][..]);
    for &label in cfg.reverse_postorder() {
        // A block that inherits is left out, or a long chain would hand everything down.
        chosen[label] &= inherited[label].is_empty();
        if chosen[label] {
            dominators.children(label).iter().for_each(|&to| inherited[to] = escaping.of(label));
        }
    }
    let mut names: Table<Var, Var> = function.vars.ids().collect();
    for &label in dominators.preorder() {
        let block = &mut function.blocks[label];
        for &var in inherited[label] {
            names[var] = function.vars.push(function.vars[var]);
            block.params.push(names[var]);
        }
        for edge in block.exit.edges_mut() {
            edge.args.extend(inherited[edge.target].iter().map(|&var| Operand::Var(var)));
        }
        block.replace_uses(|var| names[var].into());
    }
}

/// Each block's variables that other blocks use.
fn escaping_definitions(function: &Function) -> Lists<Label, Var> {
    let homes = function.defining_blocks();
    let escapes = function.used_outside_home();
    let escaping = homes.iter().filter(|&(var, _)| escapes[var]).map(|(var, &home)| (home, var));
    Lists::new(function.blocks.len(), Vec::from_iter(escaping).into_iter())
}

fn copy_block(function: &mut Function, label: Label) -> Label {
    let mut copy = function.blocks[label].clone();
    let mut renamed = FxHashMap::default();
    for var in copy.definitions_mut() {
        let fresh = function.vars.push(function.vars[*var]);
        renamed.insert(std::mem::replace(var, fresh), fresh);
    }
    copy.replace_uses(|var| renamed.get(&var).copied().unwrap_or(var).into());
    function.blocks.push(copy)
}
