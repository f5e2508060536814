//! The plain translation of A-normal form to x86-64.
//!
//! Every temporary and cell has a slot in the frame, and every computation leaves its result in
//! `rax` or `xmm0`. No register holds anything from one binding to the next, so each is translated
//! on its own, and there is nothing to save around a call.

use phasebook_core::anf::{self, Atom, Block, Cell, Computation, Temp};
use phasebook_core::machine::asm::*;
use phasebook_core::machine::convention::{Location, locations, result_reg};
use phasebook_core::machine::reg::*;
use phasebook_core::machine::{
    Callee, Cond, Function, GenerateX86, Inst, Label, Op, Operand, Program, Stage,
};
use phasebook_core::prim::{BinaryOp, Division, Position, UnaryOp};

pub struct X86;

impl GenerateX86 for X86 {
    fn generate(&self, program: &anf::Program) -> Program {
        let functions = program.functions.map(|source| {
            let mut generator = Generator { source, code: Vec::new(), labels: 0 };
            generator.function();
            Function::new(source, generator.code)
        });
        Program { stage: Stage::Final, functions }
    }
}

struct Generator<'a> {
    source: &'a anf::Function,
    code: Vec<Inst>,
    labels: u32,
}

impl Generator<'_> {
    fn function(&mut self) {
        let source = self.source;
        // Pushing rbp aligns the stack, and a frame of whole 16-byte units keeps it so.
        let frame_bytes = (8 * (source.temps.len() + source.cells.len())).next_multiple_of(16);
        self.emit([Inst::Push(RBP.into()), mov(RBP, RSP), sub(RSP, frame_bytes as i64)]);
        for (&param, location) in source.params.iter().zip(locations(source.param_types())) {
            match location {
                Location::Reg(reg) => self.emit([copy(temp_slot(param), reg)]),
                // Above the saved rbp and the return address.
                Location::Stack(n) => {
                    self.emit([mov(RAX, at(RBP, 16 + 8 * n as i32)), mov(temp_slot(param), RAX)]);
                }
            }
        }
        self.block(&source.body);
        self.emit([mov(RSP, RBP), Inst::Pop(RBP), Inst::Ret]);
    }

    /// Leaves the block's result in its result register.
    fn block(&mut self, block: &Block) {
        for (index, (temp, computation)) in block.bindings.iter().enumerate() {
            self.computation(computation);
            // A result that was bound last is in its register already.
            if index + 1 == block.bindings.len() && block.result == Atom::Temp(*temp) {
                return;
            }
            self.emit([copy(temp_slot(*temp), result_reg(self.source.temps[*temp]))]);
        }
        self.load(block.result);
    }

    fn computation(&mut self, computation: &Computation) {
        match *computation {
            Computation::Unary(op, operand) => self.unary(op, operand),
            Computation::Binary(op, left, right) => self.binary(op, left, right),
            Computation::Divide(op, left, right, at) => self.divide(op, left, right, at),
            Computation::Load(cell) => {
                self.emit([copy(result_reg(self.source.cells[cell]), self.cell_slot(cell))]);
            }
            Computation::Store(cell, value) => {
                let reg = self.load(value);
                self.emit([copy(self.cell_slot(cell), reg)]);
            }
            Computation::Call(id, ref args) => self.call(Callee::Function(id), args),
            Computation::Routine(routine, ref args) => self.call(Callee::Routine(routine), args),
            Computation::If { condition, ref then, ref otherwise } => {
                self.choose(condition, then, otherwise);
            }
            Computation::While { ref test, ref body } => self.repeat(test, body),
        }
    }

    fn choose(&mut self, condition: Atom, then: &Block, otherwise: &Block) {
        let (second_arm, end) = (self.label(), self.label());
        self.load(condition);
        self.emit([test(RAX, RAX), Inst::J(Cond::E, second_arm)]);
        self.block(then);
        self.emit([Inst::Jmp(end), Inst::Label(second_arm)]);
        self.block(otherwise);
        self.emit([Inst::Label(end)]);
    }

    fn repeat(&mut self, condition: &Block, body: &Block) {
        let (top, exit) = (self.label(), self.label());
        self.emit([Inst::Label(top)]);
        self.block(condition);
        self.emit([test(RAX, RAX), Inst::J(Cond::E, exit)]);
        self.block(body);
        self.emit([Inst::Jmp(top), Inst::Label(exit), movsd(XMM0, 0.0)]);
    }

    fn call(&mut self, callee: Callee, args: &[Atom]) {
        let places = Vec::from_iter(locations(args.iter().map(|&arg| self.source.type_of(arg))));
        let on_stack = places.iter().filter(|place| matches!(place, Location::Stack(_))).count();
        let stack_bytes = (8 * on_stack).next_multiple_of(16) as i64;
        if stack_bytes > 0 {
            self.emit([sub(RSP, stack_bytes)]);
        }
        for (&arg, place) in args.iter().zip(places) {
            match place {
                Location::Reg(reg) => self.emit([copy(reg, operand(arg))]),
                // Floats too go through rax, because xmm0 may already hold an argument.
                Location::Stack(n) => {
                    self.emit([mov(RAX, operand(arg)), mov(at(RSP, 8 * n as i32), RAX)]);
                }
            }
        }
        self.emit([Inst::Call(callee)]);
        if stack_bytes > 0 {
            self.emit([add(RSP, stack_bytes)]);
        }
    }

    fn unary(&mut self, op: UnaryOp, operand: Atom) {
        self.load(operand);
        match op {
            UnaryOp::IntNeg => self.emit([Inst::Neg(RAX.into())]),
            UnaryOp::Not => self.emit([test(RAX, RAX), Inst::Set(Cond::E, RAX)]),
            UnaryOp::IntToFloat => self.emit([cvtsi2sd(XMM0, RAX)]),
            UnaryOp::FloatToInt => self.float_to_int(),
            // -0.0 is the sign bit alone. Subtracting from zero would not negate a zero.
            UnaryOp::FloatNeg => self.emit([movsd(XMM1, -0.0), xorpd(XMM0, XMM1)]),
            // NaN compares as equal, and so is false, as it should be.
            UnaryOp::FloatToBool => self.emit([ucomisd(XMM0, 0.0), Inst::Set(Cond::Ne, RAX)]),
        }
    }

    /// The CPU answers the least integer whenever it has no answer, which is right only for floats
    /// that are too small.
    fn float_to_int(&mut self) {
        self.emit([cvttsd2si(RAX, XMM0), ucomisd(XMM0, i64::MAX as f64)]);
        self.emit([mov(RCX, i64::MAX), Inst::Cmov(Cond::Ae, RAX, RCX.into())]);
        self.emit([mov(RCX, 0), Inst::Cmov(Cond::P, RAX, RCX.into())]);
    }

    fn binary(&mut self, op: BinaryOp, left: Atom, right: Atom) {
        use BinaryOp::*;
        match op {
            IntAdd => self.apply(Op::Add, left, right),
            IntSub => self.apply(Op::Sub, left, right),
            IntMul => self.apply(Op::Imul, left, right),
            FloatAdd => self.apply(Op::Addsd, left, right),
            FloatSub => self.apply(Op::Subsd, left, right),
            FloatMul => self.apply(Op::Mulsd, left, right),
            FloatDiv => self.apply(Op::Divsd, left, right),
            IntEq => self.compare(Op::Cmp, left, Cond::E, right),
            IntNe => self.compare(Op::Cmp, left, Cond::Ne, right),
            IntLt => self.compare(Op::Cmp, left, Cond::L, right),
            IntLe => self.compare(Op::Cmp, left, Cond::Le, right),
            IntGt => self.compare(Op::Cmp, left, Cond::G, right),
            IntGe => self.compare(Op::Cmp, left, Cond::Ge, right),
            // These are true of NaN. So is "below", but "above" is not: hence the swap.
            FloatLt => self.compare(Op::Ucomisd, left, Cond::B, right),
            FloatLe => self.compare(Op::Ucomisd, left, Cond::Be, right),
            FloatGt => self.compare(Op::Ucomisd, right, Cond::B, left),
            FloatGe => self.compare(Op::Ucomisd, right, Cond::Be, left),
            // Only the parity flag tells NaN from equal.
            FloatEq => {
                self.compare(Op::Ucomisd, left, Cond::E, right);
                self.emit([Inst::Set(Cond::Np, RCX), and(RAX, RCX)]);
            }
            FloatNe => {
                self.compare(Op::Ucomisd, left, Cond::Ne, right);
                self.emit([Inst::Set(Cond::P, RCX), or(RAX, RCX)]);
            }
        }
    }

    /// Only `mov` takes an immediate of more than 32 bits.
    fn apply(&mut self, op: Op, left: Atom, right: Atom) {
        let reg = self.load(left);
        match operand(right) {
            Operand::Imm(n) if i32::try_from(n).is_err() => {
                self.emit([mov(RCX, n), Inst::Binary(op, reg.into(), RCX.into())]);
            }
            right => self.emit([Inst::Binary(op, reg.into(), right)]),
        }
    }

    fn compare(&mut self, op: Op, left: Atom, cond: Cond, right: Atom) {
        self.apply(op, left, right);
        self.emit([Inst::Set(cond, RAX)]);
    }

    fn divide(&mut self, op: Division, left: Atom, right: Atom, at: Position) {
        let (not_zero, ordinary, end) = (self.label(), self.label(), self.label());
        self.emit([mov(RAX, operand(left)), mov(RCX, operand(right))]);
        self.emit([test(RCX, RCX), Inst::J(Cond::Ne, not_zero)]);
        self.emit([mov(RDI, at.pack()), Inst::Call(Callee::DivisionByZero)]);
        // `idiv` faults on the least integer divided by -1, so -1 never gets that far.
        self.emit([Inst::Label(not_zero), cmp(RCX, -1), Inst::J(Cond::Ne, ordinary)]);
        self.emit([Inst::Neg(RAX.into()), mov(RDX, 0), Inst::Jmp(end)]);
        self.emit([Inst::Label(ordinary), Inst::Cqo, Inst::Idiv(RCX.into()), Inst::Label(end)]);
        if op == Division::Remainder {
            self.emit([mov(RAX, RDX)]);
        }
    }

    /// Puts an atom in the result register of its type, and returns that register.
    fn load(&mut self, atom: Atom) -> Reg {
        let reg = result_reg(self.source.type_of(atom));
        self.emit([copy(reg, operand(atom))]);
        reg
    }

    fn cell_slot(&self, cell: Cell) -> Operand {
        slot(self.source.temps.len() as u32 + cell.0)
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    fn emit<const N: usize>(&mut self, insts: [Inst; N]) {
        self.code.extend(insts);
    }
}

fn operand(atom: Atom) -> Operand {
    match atom {
        Atom::Temp(temp) => temp_slot(temp),
        Atom::Const(value) => value.into(),
    }
}

fn temp_slot(temp: Temp) -> Operand {
    slot(temp.0)
}

fn slot(number: u32) -> Operand {
    at(RBP, -8 * (number as i32 + 1))
}
