//! Ways to visit and rewrite the parts of an instruction.

use super::{Address, Function, Instruction, Operand, Register};
use crate::support::flow::Graph;

use Instruction::*;

impl Instruction {
    /// The registers that it reads, in order.
    pub fn reads(&self) -> impl Iterator<Item = Register> {
        let (few, many): ([Option<Register>; 3], &[Register]) = match *self {
            Move { from: only, .. } | Return(only) => ([only.register(), None, None], &[]),
            Unary { operand: only, .. } | JumpIfZero { condition: only, .. } => {
                ([Some(only), None, None], &[])
            }
            Binary { left, right, .. }
            | Divide { left, right, .. }
            | Branch { left, right, .. } => ([Some(left), right.register(), None], &[]),
            Count { counter, step, bound, .. } => ([counter, step, bound].map(Some), &[]),
            Call { ref args, .. } | Routine { ref args, .. } => ([None; 3], args),
            Chain { ref operands, .. } => ([None; 3], operands),
            Jump { .. } => ([None; 3], &[]),
        };
        few.into_iter().flatten().chain(many.iter().copied())
    }

    pub fn writes(&self) -> Option<Register> {
        match *self {
            Move { to, .. } | Unary { to, .. } | Binary { to, .. } | Divide { to, .. } => Some(to),
            Call { to, .. } | Routine { to, .. } | Count { to, .. } | Chain { to, .. } => Some(to),
            Jump { .. } | JumpIfZero { .. } | Return(_) | Branch { .. } => None,
        }
    }

    /// Puts `new(register)` in the place of every register, read or written.
    pub fn rename_registers(&mut self, new: impl Fn(Register) -> Register) {
        let rename = |register: &mut Register| *register = new(*register);
        let rename_operand = |operand: &mut Operand| {
            if let Operand::Register(register) = operand {
                rename(register);
            }
        };
        match self {
            Move { to: register, from: operand }
            | Branch { left: register, right: operand, .. } => {
                rename(register);
                rename_operand(operand);
            }
            Binary { to, left, right, .. } | Divide { to, left, right, .. } => {
                [to, left].into_iter().for_each(rename);
                rename_operand(right);
            }
            Unary { to, operand, .. } => [to, operand].into_iter().for_each(rename),
            Call { to, args, .. } | Routine { to, args, .. } => {
                args.iter_mut().chain([to]).for_each(rename)
            }
            Chain { to, operands, .. } => operands.iter_mut().chain([to]).for_each(rename),
            Count { to, counter, step, bound, .. } => {
                [to, counter, step, bound].into_iter().for_each(rename)
            }
            JumpIfZero { condition, .. } => rename(condition),
            Return(operand) => rename_operand(operand),
            Jump { .. } => {}
        }
    }

    /// Where it may jump to.
    pub fn target(&self) -> Option<Address> {
        match *self {
            Jump { target } | JumpIfZero { target, .. } => Some(target),
            Branch { target, .. } | Count { target, .. } => Some(target),
            _ => None,
        }
    }

    /// Points a jump at `address`, which is often not known until later. Panics if it is no jump.
    #[track_caller]
    pub fn set_target(&mut self, address: Address) {
        match self {
            Jump { target } | JumpIfZero { target, .. } => *target = address,
            Branch { target, .. } | Count { target, .. } => *target = address,
            _ => panic!("{self:?} is no jump"),
        }
    }

    /// Whether the next instruction may run after it.
    pub fn falls_through(&self) -> bool {
        !matches!(self, Jump { .. } | Return(_))
    }
}

/// Each instruction is a node.
impl Graph for Function {
    type Node = Address;

    fn node_count(&self) -> usize {
        self.code.len()
    }

    fn successors(&self, address: Address) -> impl Iterator<Item = Address> {
        let instruction = &self.code[address];
        let next = instruction.falls_through().then_some(Address(address.0 + 1));
        next.into_iter().chain(instruction.target())
    }
}
