//! Blocks and edges: their order, the copies that take arguments to parameters, and the small
//! branches that become conditional moves.

use phasebook_core::machine::asm::{copy, lea};
use phasebook_core::machine::convention::result_reg;
use phasebook_core::machine::{self, Address, Cond, Inst, Reg};
use phasebook_core::middle::ssa::{Block, ENTRY, Edge, Exit, Function, Label, Operand, Operation};
use phasebook_core::prim::{BinaryOp, Scalar, UnaryOp};
use phasebook_core::support::Table;
use phasebook_core::support::flow::{Cfg, Dominators, Loops};

use super::condition::Test;
use super::{Selector, constant, integer};

/// Both arms of a conditional move always run, so they must cost less than a wrong guess would.
const MAX_ARM_LENGTH: usize = 3;
const MAX_CONDITIONAL_MOVES: usize = 3;

/// Which blocks are emitted, and in what order.
pub struct Layout<'a> {
    /// Each loop's blocks are together, so only an edge that closes a loop leads backwards.
    pub order: Vec<Label>,
    positions: Table<Label, usize>,
    is_in_loop: Table<Label, bool>,
    diamonds: Table<Label, Option<[Arm<'a>; 2]>>,
}

/// One way from a branch to the block where both ways meet.
#[derive(Clone, Copy)]
struct Arm<'a> {
    through: Option<Label>,
    join: &'a Edge,
}

impl<'a> Layout<'a> {
    pub fn new(function: &'a Function) -> Self {
        let mut layout = Layout {
            order: vec![ENTRY],
            positions: function.blocks.map(|_| 0),
            is_in_loop: function.blocks.map(|_| false),
            diamonds: function.blocks.map(|_| None),
        };
        if function.blocks.len() == 1 {
            return layout;
        }
        let cfg = Cfg::new(function);
        let loops = Loops::new(&cfg, &Dominators::new(&cfg));
        let mut is_absorbed = function.blocks.map(|block| returned_at_once(block).is_some());
        layout.order.clear();
        for (position, &label) in loops.order().iter().enumerate() {
            layout.positions[label] = position;
            layout.is_in_loop[label] = loops.depth(label) > 0;
            if label == ENTRY || !is_absorbed[label] {
                layout.order.push(label);
                layout.diamonds[label] = diamond(function, &cfg, label);
                layout.parts(label).skip(1).for_each(|arm| is_absorbed[arm] = true);
            }
        }
        layout
    }

    /// The block, and then the arms that it runs in place of branching.
    pub fn parts(&self, block: Label) -> impl DoubleEndedIterator<Item = Label> {
        let arms = self.diamonds[block].into_iter().flatten();
        std::iter::once(block).chain(arms.filter_map(|arm| arm.through))
    }
}

/// A block that only returns is not worth a jump: each edge into it returns instead.
fn returned_at_once(block: &Block) -> Option<Operand> {
    match block.exit {
        Exit::Return(result) if block.instructions.is_empty() => Some(result),
        _ => None,
    }
}

/// The arms of the block's branch, if they do no more than choose among a few integers.
fn diamond<'a>(function: &'a Function, cfg: &Cfg<Label>, block: Label) -> Option<[Arm<'a>; 2]> {
    let Exit::Branch { then, otherwise, .. } = &function.blocks[block].exit else { return None };
    let arms = [then, otherwise].map(|edge| match &function.blocks[edge.target] {
        Block { params, instructions, exit: Exit::Jump(join) }
            if params.is_empty()
                && cfg.predecessors(edge.target).len() == 1
                && instructions.len() <= MAX_ARM_LENGTH
                && instructions.iter().all(|(_, operation)| is_cheap(operation)) =>
        {
            Arm { through: Some(edge.target), join }
        }
        _ => Arm { through: None, join: edge },
    });
    let [first, second] = arms.map(|arm| arm.join);
    let mut choices = first.args.iter().zip(&second.args).filter(|(a, b)| a != b);
    let suits = first.target == second.target
        && choices.clone().count() <= MAX_CONDITIONAL_MOVES
        && choices.all(|(&a, _)| function.type_of(a) == Scalar::Int);
    suits.then_some(arms)
}

fn is_cheap(operation: &Operation) -> bool {
    match *operation {
        Operation::Unary(op, _) => matches!(op, UnaryOp::IntNeg | UnaryOp::Not),
        Operation::Binary(op, ..) => op.operand() == Scalar::Int,
        Operation::Divide(_, _, divisor, _) => {
            integer(divisor).is_some_and(|n| n.count_ones() == 1)
        }
        _ => false,
    }
}

impl Selector<'_> {
    /// `next` is the block that the code falls into.
    pub(super) fn exit(&mut self, block: Label, next: Option<Label>, layout: &Layout) {
        match (&self.source.blocks[block].exit, layout.diamonds[block]) {
            (&Exit::Return(result), _) => self.ret(result),
            (Exit::Jump(edge), _) => self.edge(edge, next, |_, _| None),
            (&Exit::Branch { condition, .. }, Some([then, otherwise])) => {
                let cond = self.single_test(condition);
                self.edge(then.join, next, |selector, index| {
                    selector.choose(cond, then.join.args[index], otherwise.join.args[index])
                });
            }
            (&Exit::Branch { condition, ref then, ref otherwise }, None) => {
                let test = self.test(condition);
                // The edge that is emitted second should be the one that can fall through.
                let distance = |edge: &Edge| {
                    let ahead =
                        layout.positions[edge.target].checked_sub(layout.positions[block] + 1);
                    (ahead.is_none(), self.returned_by(edge).is_some(), ahead)
                };
                let (test, first, second) = match distance(then) < distance(otherwise) {
                    true => (test.negated(), otherwise, then),
                    false => (test, then, otherwise),
                };
                self.take_if(test, condition, first, layout.is_in_loop[block]);
                self.edge(second, next, |_, _| None);
            }
        }
    }

    /// Takes the edge if `test`, which is of `condition`, holds, and otherwise falls through.
    fn take_if(&mut self, test: Test, condition: Operand, edge: &Edge, is_in_loop: bool) {
        let returns = self.returned_by(edge).is_some();
        if edge.args.is_empty() && !returns {
            return self.jump_if(test, machine::Label(edge.target.0));
        }
        let label = self.new_label();
        if returns && is_in_loop {
            // It runs once at most, so the loop should not have to jump over it.
            self.jump_if(test, label);
            let start = self.code.len();
            self.emit([Inst::Label(label)]);
            self.edge(edge, None, |_, _| None);
            self.cold.extend(self.code.drain(start..));
        } else {
            self.jump_if(test.negated(), label);
            self.edge(edge, None, |selector, index| selector.step(edge.args[index], condition));
            self.emit([Inst::Label(label)]);
        }
    }

    /// A `for` loop tests its counter and *then* steps it. Stepping on the edge, after the test,
    /// lets the old value and the new one share a register.
    fn step(&mut self, arg: Operand, condition: Operand) -> Option<Reg> {
        let (var, step) = (arg.var()?, self.definition(arg)?);
        let &Operation::Binary(op, counter, by @ Operand::Const(_)) = step else { return None };
        let is_tested = self.definition(condition)?.operands().any(|tested| tested == counter);
        let is_local = self.defining_blocks[var] == self.defining_blocks[condition.var()?];
        if !is_tested || !is_local || self.use_counts[var] > 1 {
            return None;
        }
        self.binary(var, op, counter, by);
        // With no register asked for, the instruction is left out of its own place.
        self.regs[var].take()
    }

    /// Puts one of the two in a new register, unless they are the same.
    fn choose(&mut self, cond: Cond, then: Operand, otherwise: Operand) -> Option<Reg> {
        if let Some(sum) = self
            .count_if(cond, then, otherwise)
            .or_else(|| self.count_if(cond.negated(), otherwise, then))
        {
            return Some(sum);
        }
        // A parameter is the better one to overwrite, as the result may be its next value.
        let (cond, moved, kept) = match then {
            _ if then == otherwise => return None,
            Operand::Var(var) if self.definitions[var].is_none() => {
                (cond.negated(), otherwise, then)
            }
            _ => (cond, then, otherwise),
        };
        let (from, to) = (self.reg(moved), self.copy_of(kept));
        self.emit([Inst::Cmov(cond, to, from.into())]);
        Some(to)
    }

    /// To choose between `n + 1` and `n` is to add the condition to `n`. A loop that counts then
    /// waits for one instruction on each pass, and not two.
    fn count_if(&mut self, cond: Cond, more: Operand, count: Operand) -> Option<Reg> {
        if *self.definition(more)? != Operation::Binary(BinaryOp::IntAdd, count, constant(1)) {
            return None;
        }
        let (base, bit, to) =
            (self.reg(count), self.new_reg(Scalar::Int), self.new_reg(Scalar::Int));
        // Unlike `add`, `lea` keeps the flags for the next choice.
        self.emit([
            Inst::Set(cond, bit),
            lea(to, Address { base, index: Some((bit, 1)), offset: 0 }),
        ]);
        Some(to)
    }

    /// `compute` may put the argument at an index in a register of its own making.
    fn edge(
        &mut self,
        edge: &Edge,
        next: Option<Label>,
        mut compute: impl FnMut(&mut Self, usize) -> Option<Reg>,
    ) {
        let params = &self.source.blocks[edge.target].params;
        if let Some(result) = self.returned_by(edge) {
            let index = params.iter().position(|&param| result == param.into());
            return match index.and_then(|index| compute(self, index)) {
                Some(reg) => self.emit([copy(result_reg(reg.scalar()), reg), Inst::Ret]),
                None => self.ret(index.map_or(result, |index| edge.args[index])),
            };
        }
        // Parameters change all at once, so one that is also an argument is set aside first.
        let stage = |(index, &arg): (usize, &Operand)| {
            compute(self, index).or_else(|| {
                let var = arg.var().filter(|&var| var != params[index])?;
                let is_param =
                    self.defining_blocks[var] == edge.target && self.definitions[var].is_none();
                is_param.then(|| self.copy_of(arg))
            })
        };
        let staged = Vec::from_iter(edge.args.iter().enumerate().map(stage));
        for ((&param, &arg), staged) in params.iter().zip(&edge.args).zip(staged) {
            let to = self.reg_of(param);
            match staged {
                Some(reg) => self.emit([copy(to, reg)]),
                None if arg == param.into() => {}
                None => self.move_to(to, arg),
            }
        }
        if next != Some(edge.target) {
            self.emit([Inst::Jmp(machine::Label(edge.target.0))]);
        }
    }

    fn returned_by(&self, edge: &Edge) -> Option<Operand> {
        returned_at_once(&self.source.blocks[edge.target])
    }

    fn ret(&mut self, result: Operand) {
        self.move_to(result_reg(self.source.result), result);
        self.emit([Inst::Ret]);
    }
}
