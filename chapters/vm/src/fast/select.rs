//! Instruction selection: finds the operations that one instruction can do together.

use phasebook_core::middle::bytecode::{self, Address, Chain, Instruction, Register, Test, Tested};
use phasebook_core::middle::ssa::{Block, Exit, Label, Operand, Operation, Var};
use phasebook_core::prim::{BinaryOp, Value};
use phasebook_core::support::{FxHashMap, Table};

use super::{Selected, Source, register_of};

pub(super) fn select(source: &Source) -> Selected {
    let function = source.function;
    let mut selector = Selector {
        source,
        selected: Selected {
            types: function.vars.values().copied().collect(),
            code: function.blocks.map(|_| Vec::new()),
        },
        label: Label(0),
        uses: function.use_counts(),
        candidates: function.vars.map(|_| None),
        constants: FxHashMap::default(),
    };
    for &label in source.loops.order() {
        selector.label = label;
        selector.block(&function.blocks[label]);
    }
    selector.selected
}

/// An operator with its left and right operands.
type Binary = (BinaryOp, Operand, Operand);

/// A counter's next value, which the branch at the end of a loop computes.
struct Increment {
    next: Var,
    counter: Operand,
    step: Operand,
    tested: Tested,
}

struct Selector<'a> {
    source: &'a Source<'a>,
    selected: Selected,
    label: Label,
    /// An operation that another instruction has absorbed is left with no uses.
    uses: Table<Var, u32>,
    /// The binary operations that may yet be absorbed, each with its block.
    candidates: Table<Var, Option<(Label, Binary)>>,
    /// The registers that are loaded with a constant at the end of a block, for a loop after it.
    constants: FxHashMap<(Label, Value), Register>,
}

impl Selector<'_> {
    fn block(&mut self, block: &Block) {
        for (var, operation) in &block.instructions {
            if let Operation::Binary(op, left, right) = *operation {
                self.candidates[*var] = Some((self.label, (op, left, right)));
            }
        }
        // The branch has the first pick, then each instruction in turn.
        let comparison = match block.exit {
            Exit::Branch { condition, .. } => Some(self.absorb_comparison(condition)),
            _ => None,
        };
        let increment = comparison.and_then(|comparison| self.absorb_increment(block, comparison));
        let chains: Vec<_> = block.instructions.iter().map(|it| self.absorb_operand(it)).collect();

        for ((var, operation), chain) in block.instructions.iter().zip(chains) {
            let to = register_of(*var);
            if let Some((ops, operands)) = chain {
                let operands = operands.map(|operand| self.register(operand));
                self.push(Instruction::Chain { ops, to, operands });
            } else if self.is_needed(*var, operation) {
                let instruction = self.instruction(to, operation);
                self.push(instruction);
            }
        }
        if let Some(comparison) = comparison {
            let branch = self.branch(comparison, increment);
            self.push(branch);
        } else if let Exit::Return(value) = block.exit {
            self.push(Instruction::Return(operand(value)));
        }
    }

    /// A branch that compares costs no more than one that tests a register.
    fn absorb_comparison(&mut self, condition: Operand) -> Binary {
        match self.candidate(condition) {
            Some((var, comparison)) if comparison.0.is_comparison() => {
                self.uses[var] -= 1;
                comparison
            }
            _ => (BinaryOp::IntNe, condition, Value::Int(0).into()),
        }
    }

    /// Looks among the arguments of a back edge for the sum that the comparison is about.
    fn absorb_increment(&mut self, block: &Block, (_, left, right): Binary) -> Option<Increment> {
        let is_back_edge = |target| self.source.dominators.dominates(target, self.label);
        let edge = block.exit.edges().find(|edge| is_back_edge(edge.target))?;
        let increment = edge.args.iter().find_map(|&arg| {
            let (next, sum) = self.candidate(arg).filter(|_| arg != right)?;
            let (counter, step) = as_sum(sum)?;
            let tested = if left == arg { Tested::New } else { Tested::Old };
            (left == arg || left == counter).then_some(Increment { next, counter, step, tested })
        })?;
        let needed = block.instructions.iter().filter(|(var, it)| self.is_needed(*var, it));
        if needed.flat_map(|(_, it)| it.operands()).any(|used| used == increment.next.into()) {
            return None;
        }
        self.uses[increment.next] = 0;
        Some(increment)
    }

    /// Chains arithmetic to an operand that is computed for it alone.
    fn absorb_operand(&mut self, (var, outer): &(Var, Operation)) -> Option<(Chain, [Operand; 3])> {
        let &Operation::Binary(second, left, right) = outer else { return None };
        if second.is_comparison() || self.uses[*var] == 0 {
            return None;
        }
        let is_in_loop = self.source.loops.depth(self.label) > 0;
        let sides = [(left, right, false), (right, left, true)];
        let (inner, ops, operands) = sides.into_iter().find_map(|(inner, c, is_swapped)| {
            let (inner, (first, a, b)) = self.candidate(inner)?;
            let needs_no_move = is_in_loop || [a, b, c].iter().all(|it| it.var().is_some());
            (self.uses[inner] == 1 && !first.is_comparison() && needs_no_move).then_some((
                inner,
                Chain { first, second, is_swapped },
                [a, b, c],
            ))
        })?;
        self.uses[inner] = 0;
        self.candidates[*var] = None;
        Some((ops, operands))
    }

    /// The operand's definition, if that is a binary operation in this block.
    fn candidate(&self, operand: Operand) -> Option<(Var, Binary)> {
        let var = operand.var()?;
        self.candidates[var].filter(|&(home, _)| home == self.label).map(|(_, it)| (var, it))
    }

    fn is_needed(&self, var: Var, operation: &Operation) -> bool {
        self.uses[var] > 0 || !operation.is_pure()
    }

    fn instruction(&mut self, to: Register, operation: &Operation) -> Instruction {
        match *operation {
            Operation::Copy(from) => Instruction::Move { to, from: operand(from) },
            Operation::Unary(op, a) => Instruction::Unary { op, to, operand: self.register(a) },
            Operation::Binary(op, a, b) => {
                Instruction::Binary { op, to, left: self.register(a), right: operand(b) }
            }
            Operation::Divide(op, a, b, at) => {
                Instruction::Divide { op, to, left: self.register(a), right: operand(b), at }
            }
            Operation::Call(callee, ref args) => {
                Instruction::Call { callee, to, args: self.arguments(args) }
            }
            Operation::Routine(routine, ref args) => {
                Instruction::Routine { routine, to, args: self.arguments(args) }
            }
        }
    }

    fn branch(&mut self, (op, left, right): Binary, increment: Option<Increment>) -> Instruction {
        let (test, target) = (Test { comparison: op, outcome: true }, Address(0));
        let Some(Increment { next, counter, step, tested }) = increment else {
            let (left, right) = (self.register(left), operand(right));
            return Instruction::Branch { test, left, right, target };
        };
        let [counter, step, bound] = [counter, step, right].map(|it| self.register(it));
        Instruction::Count { test, tested, to: register_of(next), counter, step, bound, target }
    }

    fn arguments(&mut self, operands: &[Operand]) -> Vec<Register> {
        operands.iter().map(|&operand| self.register(operand)).collect()
    }

    /// A constant is loaded into a register before the outermost loop, or else just here.
    fn register(&mut self, operand: Operand) -> Register {
        let value = match operand {
            Operand::Var(var) => return register_of(var),
            Operand::Const(value) => value,
        };
        let Source { loops, dominators, .. } = self.source;
        let outermost = loops.around(self.label).last();
        let before_loop = outermost.and_then(|id| dominators.parent(loops.header(id)));
        let home = before_loop.unwrap_or(self.label);
        let Selected { types, code } = &mut self.selected;
        *self.constants.entry((home, value)).or_insert_with(|| {
            let to = types.push(value.scalar());
            let code = &mut code[home];
            let has_branch = code.last().is_some_and(|last| last.target().is_some());
            let place = code.len() - usize::from(has_branch);
            code.insert(place, Instruction::Move { to, from: value.into() });
            to
        })
    }

    fn push(&mut self, instruction: Instruction) {
        self.selected.code[self.label].push(instruction);
    }
}

/// The two terms of an addition, or of a subtraction of a constant.
fn as_sum(binary: Binary) -> Option<(Operand, Operand)> {
    match binary {
        (BinaryOp::IntAdd | BinaryOp::FloatAdd, left, right) => Some((left, right)),
        (BinaryOp::FloatSub, left, Operand::Const(Value::Float(step))) => {
            Some((left, Value::Float(-step).into()))
        }
        _ => None,
    }
}

pub(super) fn operand(operand: Operand) -> bytecode::Operand {
    match operand {
        Operand::Var(var) => register_of(var).into(),
        Operand::Const(value) => value.into(),
    }
}
