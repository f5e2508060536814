//! The verifier of bytecode. The machine checks nothing as it runs, and relies on all of this:
//!
//! - the last function is an entry, and no entry has parameters;
//! - every function has a register for each parameter, and ends in a jump or a return;
//! - every register, address and function that is named exists;
//! - operands, arguments, results and the registers written have the types that they should;
//! - a test is a comparison, and a chain is arithmetic on one type.

use super::{Function, Instruction, Operand, Program, Register, Test};
use crate::prim::Scalar;
use crate::support::Id;
use crate::support::flow::{Cfg, Liveness};
use crate::text::{Malformed, commas, require};

impl Program {
    /// Takes linear time.
    pub fn verify(&self) -> Result<(), Malformed> {
        let ends_in_entry = self.functions.values().last().is_some_and(|main| main.is_entry);
        require!(ends_in_entry, "the last function must be the entry for the top level");
        for Function { name, is_entry, arity, registers, code, .. } in self.functions.values() {
            require!(!is_entry || *arity == 0, "the entry `{name}` has parameters");
            require!(*arity <= registers.len(), "`{name}` has more parameters than registers");
            let ends = code.values().last().is_some_and(|last| !last.falls_through());
            require!(ends, "`{name}` runs off its end: it must end in `jump` or `return`");
        }
        for function in self.functions.values() {
            for (address, instruction) in function.code.iter() {
                Verifier { program: self, function }.instruction(instruction).map_err(|why| {
                    let text = self.instruction_text(instruction);
                    Malformed(format!("in `{}`, at `{address}: {text}`: {why}", function.name))
                })?;
            }
        }
        Ok(())
    }

    /// Checks, of a verified program, that no path reads a register before writing it. Such a read
    /// cannot harm the machine, but gives whatever an earlier call left there.
    pub fn verify_initialised(&self) -> Result<(), Malformed> {
        for function in self.functions.values() {
            let cfg = Cfg::new(function);
            let liveness = Liveness::new(&cfg, function.registers.len(), |address, accesses| {
                function.code[address].reads().for_each(|register| accesses.read(register));
                function.code[address].writes().into_iter().for_each(|to| accesses.write(to));
            });
            let needed: &[Register] = liveness.live_in(Id::new(0));
            if let Some(register) = needed.iter().find(|needed| needed.index() >= function.arity) {
                let name = &function.name;
                return Err(Malformed(format!(
                    "in `{name}`: some path reads {register} before anything is written to it"
                )));
            }
        }
        Ok(())
    }
}

struct Verifier<'a> {
    program: &'a Program,
    function: &'a Function,
}

impl Verifier<'_> {
    fn instruction(&self, instruction: &Instruction) -> Result<(), Malformed> {
        let Function { registers, code, .. } = self.function;
        for register in instruction.reads().chain(instruction.writes()) {
            require!(registers.get(register).is_some(), "there is no register {register}");
        }
        if let Some(target) = instruction.target() {
            require!(code.get(target).is_some(), "there is no instruction {target}");
        }
        let result = self.operands(instruction)?;
        if let Some(to) = instruction.writes() {
            let declared = registers[to];
            require!(declared == result, "the result is {result}, but {to} is {declared}");
        }
        Ok(())
    }

    /// Checks the operands' types, and gives the type of the result.
    fn operands(&self, instruction: &Instruction) -> Result<Scalar, Malformed> {
        let read = || instruction.reads().map(Operand::Register);
        match *instruction {
            Instruction::Move { from, .. } => Ok(self.type_of(from)),
            Instruction::Unary { op, .. } => self.all(read(), op.operand()).map(|_| op.result()),
            Instruction::Binary { op, left, right, .. } => {
                self.all([left.into(), right], op.operand()).map(|_| op.result())
            }
            Instruction::Divide { left, right, .. } => self.all([left.into(), right], Scalar::Int),
            Instruction::Call { callee, ref args, .. } => {
                require!(self.program.functions.get(callee).is_some(), "there is no {callee}");
                let callee = &self.program.functions[callee];
                self.arguments(args, || callee.param_types()).map(|()| callee.result)
            }
            Instruction::Routine { routine, ref args, .. } => {
                self.arguments(args, || routine.params().iter().copied()).map(|()| Scalar::Float)
            }
            Instruction::Jump { .. } | Instruction::JumpIfZero { .. } => {
                self.all(read(), Scalar::Int)
            }
            Instruction::Return(value) => self.all([value], self.function.result),
            Instruction::Branch { test, left, right, .. } => {
                self.all([left.into(), right], compared_type(test)?)
            }
            Instruction::Count { test, .. } => self.all(read(), compared_type(test)?),
            Instruction::Chain { ops, .. } => {
                let scalar = ops.first.operand();
                for op in [ops.first, ops.second] {
                    let fits = !op.is_comparison() && op.operand() == scalar;
                    require!(fits, "`{op}` is no arithmetic on {scalar}");
                }
                self.all(read(), scalar)
            }
        }
    }

    fn all(
        &self,
        operands: impl IntoIterator<Item = Operand>,
        wanted: Scalar,
    ) -> Result<Scalar, Malformed> {
        for operand in operands {
            require!(self.type_of(operand) == wanted, "{operand} should be of type {wanted}");
        }
        Ok(wanted)
    }

    fn arguments<Params: Iterator<Item = Scalar>>(
        &self,
        args: &[Register],
        wanted: impl Fn() -> Params,
    ) -> Result<(), Malformed> {
        let found = || args.iter().map(|&arg| self.function.registers[arg]);
        require!(
            found().eq(wanted()),
            "the callee takes ({}), but is given ({})",
            commas(wanted()),
            commas(found())
        );
        Ok(())
    }

    fn type_of(&self, operand: Operand) -> Scalar {
        match operand {
            Operand::Register(register) => self.function.registers[register],
            Operand::Const(value) => value.scalar(),
        }
    }
}

fn compared_type(Test { comparison, .. }: Test) -> Result<Scalar, Malformed> {
    require!(comparison.is_comparison(), "`{comparison}` is no comparison");
    Ok(comparison.operand())
}
