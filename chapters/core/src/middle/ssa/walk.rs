//! Ways to visit and rewrite the parts of a function.

use super::{Block, ENTRY, Edge, Exit, Function, Label, Operand, Operation, Var};
use crate::prim::FunctionId;
use crate::support::flow::{Cfg, Graph};
use crate::support::{Id, Table};

impl Function {
    /// Every instruction, block by block.
    pub fn instructions(&self) -> impl Iterator<Item = &(Var, Operation)> + Clone {
        self.blocks.values().flat_map(|block| &block.instructions)
    }

    /// Every argument of every edge, after the parameter that it is passed to.
    pub fn arguments(&self) -> impl Iterator<Item = (Var, Operand)> + Clone {
        let edges = self.blocks.values().flat_map(|block| block.exit.edges());
        edges.flat_map(|edge| self.arguments_of(edge))
    }

    /// The arguments of one edge, each after the parameter that it is passed to.
    pub fn arguments_of(&self, edge: &Edge) -> impl Iterator<Item = (Var, Operand)> + Clone {
        self.blocks[edge.target].params.iter().copied().zip(edge.args.iter().copied())
    }

    /// The function that each call calls.
    pub fn callees(&self) -> impl Iterator<Item = FunctionId> + Clone {
        self.instructions().filter_map(|(_, operation)| match operation {
            Operation::Call(callee, _) => Some(*callee),
            _ => None,
        })
    }

    /// The block that defines each variable, or [`ENTRY`] if none does.
    pub fn defining_blocks(&self) -> Table<Var, Label> {
        let mut homes = Table::filled(self.vars.len(), ENTRY);
        for (label, block) in self.blocks.iter() {
            block.definitions().for_each(|var| homes[var] = label);
        }
        homes
    }

    /// Whether each variable is used in a block other than the one that defines it.
    pub fn used_outside_home(&self) -> Table<Var, bool> {
        let homes = self.defining_blocks();
        let mut escapes = Table::filled(self.vars.len(), false);
        for (label, block) in self.blocks.iter() {
            let used = block.operands().filter_map(Operand::var);
            used.for_each(|var| escapes[var] |= homes[var] != label);
        }
        escapes
    }

    /// A quick test before a search for loops: there is none if every edge leads to a later block.
    pub fn may_loop(&self) -> bool {
        self.blocks.ids().any(|label| self.successors(label).any(|target| target <= label))
    }

    /// How many operands name each variable.
    pub fn use_counts(&self) -> Table<Var, u32> {
        let mut counts = Table::filled(self.vars.len(), 0);
        for block in self.blocks.values() {
            block.operands().filter_map(Operand::var).for_each(|var| counts[var] += 1);
        }
        counts
    }

    /// Puts `replacement(var)` in the place of every use of a variable.
    pub fn replace_uses(&mut self, mut replacement: impl FnMut(Var) -> Operand) {
        self.blocks.values_mut().for_each(|block| block.replace_uses(&mut replacement));
    }

    /// Removes the parameters that `keep` refuses, and the arguments that edges pass to them. The
    /// function's own parameters stay.
    pub fn retain_params(&mut self, keep: impl Fn(Var) -> bool) {
        if self.blocks.values().skip(1).flat_map(|block| &block.params).all(|&param| keep(param)) {
            return;
        }
        let mut params: Table<Label, Vec<Var>> =
            self.blocks.values_mut().map(|block| std::mem::take(&mut block.params)).collect();
        for edge in self.blocks.values_mut().flat_map(|block| block.exit.edges_mut()) {
            let mut receivers = params[edge.target].iter();
            edge.args.retain(|_| receivers.next().is_some_and(|&param| keep(param)));
        }
        for label in self.blocks.ids() {
            params[label].retain(|&param| label == ENTRY || keep(param));
            self.blocks[label].params = std::mem::take(&mut params[label]);
        }
    }

    /// Removes the blocks that no path reaches, and renumbers the rest in reverse postorder.
    pub fn remove_unreachable_blocks(&mut self) {
        if self.blocks.len() > 1 {
            self.reorder_blocks(Cfg::new(self).reverse_postorder());
        }
    }

    /// Keeps the blocks listed, and renumbers them in that order. It must start with [`ENTRY`],
    /// and hold every block that one of its blocks leads to.
    pub fn reorder_blocks(&mut self, order: &[Label]) {
        if order.iter().copied().eq(self.blocks.ids()) {
            return;
        }
        let mut renamed = Table::filled(self.blocks.len(), ENTRY);
        for (index, &label) in order.iter().enumerate() {
            renamed[label] = Label::new(index);
        }
        let take = |&label| std::mem::replace(&mut self.blocks[label], Block::new(Vec::new()));
        self.blocks = order.iter().map(take).collect();
        for edge in self.blocks.values_mut().flat_map(|block| block.exit.edges_mut()) {
            edge.target = renamed[edge.target];
        }
    }
}

impl Graph for Function {
    type Node = Label;

    fn node_count(&self) -> usize {
        self.blocks.len()
    }

    fn successors(&self, label: Label) -> impl Iterator<Item = Label> {
        self.blocks[label].exit.edges().map(|edge| edge.target)
    }
}

impl Block {
    /// Its parameters, then its instructions' variables.
    pub fn definitions(&self) -> impl Iterator<Item = Var> + Clone {
        self.params.iter().copied().chain(self.instructions.iter().map(|&(var, _)| var))
    }

    pub fn definitions_mut(&mut self) -> impl Iterator<Item = &mut Var> {
        self.params.iter_mut().chain(self.instructions.iter_mut().map(|(var, _)| var))
    }

    /// Its instructions' operands, then its exit's.
    pub fn operands(&self) -> impl Iterator<Item = Operand> + Clone {
        let instructions = self.instructions.iter();
        instructions.flat_map(|(_, operation)| operation.operands()).chain(self.exit.operands())
    }

    /// Puts `replacement(var)` in the place of every use of a variable.
    pub fn replace_uses(&mut self, mut replacement: impl FnMut(Var) -> Operand) {
        for (_, operation) in &mut self.instructions {
            operation.replace_uses(&mut replacement);
        }
        self.exit.replace_uses(replacement);
    }
}

impl Operation {
    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = Operand> + Clone {
        let (first, rest) = match self {
            Operation::Copy(only) | Operation::Unary(_, only) => (Some(only), &[][..]),
            Operation::Binary(_, left, right) | Operation::Divide(_, left, right, _) => {
                (Some(left), std::slice::from_ref(right))
            }
            Operation::Call(_, args) | Operation::Routine(_, args) => (None, &args[..]),
        };
        first.into_iter().chain(rest).copied()
    }

    /// Puts `replacement(var)` in the place of every use of a variable.
    pub fn replace_uses(&mut self, mut replacement: impl FnMut(Var) -> Operand) {
        let mut replace = |operand: &mut Operand| operand.replace_var(&mut replacement);
        match self {
            Operation::Copy(only) | Operation::Unary(_, only) => replace(only),
            Operation::Binary(_, left, right) | Operation::Divide(_, left, right, _) => {
                replace(left);
                replace(right);
            }
            Operation::Call(_, args) | Operation::Routine(_, args) => {
                args.iter_mut().for_each(replace)
            }
        }
    }
}

impl Exit {
    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = &Edge> + Clone {
        let (first, second) = match self {
            Exit::Jump(edge) => (Some(edge), None),
            Exit::Branch { then, otherwise, .. } => (Some(then), Some(otherwise)),
            Exit::Return(_) => (None, None),
        };
        first.into_iter().chain(second)
    }

    #[inline]
    pub fn edges_mut(&mut self) -> impl Iterator<Item = &mut Edge> {
        let (first, second) = match self {
            Exit::Jump(edge) => (Some(edge), None),
            Exit::Branch { then, otherwise, .. } => (Some(then), Some(otherwise)),
            Exit::Return(_) => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// The condition or the value returned.
    #[inline]
    pub fn own_operand(&self) -> Option<Operand> {
        match *self {
            Exit::Jump(_) => None,
            Exit::Branch { condition: operand, .. } | Exit::Return(operand) => Some(operand),
        }
    }

    /// Its own operand, then its edges' arguments.
    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = Operand> + Clone {
        self.own_operand().into_iter().chain(self.edges().flat_map(|edge| &edge.args).copied())
    }

    /// Puts `replacement(var)` in the place of every use of a variable.
    pub fn replace_uses(&mut self, mut replacement: impl FnMut(Var) -> Operand) {
        if let Exit::Branch { condition: operand, .. } | Exit::Return(operand) = self {
            operand.replace_var(&mut replacement);
        }
        for edge in self.edges_mut() {
            edge.args.iter_mut().for_each(|arg| arg.replace_var(&mut replacement));
        }
    }
}

impl Operand {
    /// Becomes `replacement(var)` if it is a variable.
    pub fn replace_var(&mut self, replacement: impl FnOnce(Var) -> Operand) {
        if let Operand::Var(var) = *self {
            *self = replacement(var);
        }
    }
}
