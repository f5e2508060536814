//! The verifier of machine code. It checks that:
//!
//! - the last function is an entry, and no entry has parameters;
//! - each instruction is one that the CPU has: its operands are of kinds that go together;
//! - registers and memory are named as the program's [`Stage`] allows;
//! - each label is defined once, and every label and function that is named exists;
//! - no function's last instruction runs on into the next function.
//!
//! The calling convention is checked when the program is emulated.

use super::reg::RSP;
use super::{Address, Blocks, Callee, Function, Inst, Labels, Op, Operand, Program, Slot, Stage};
use crate::prim::Scalar;
use crate::text::{Malformed, require};

/// Slots and virtual registers have numbers below this.
pub const MAX_SLOTS: u32 = 1 << 24;

impl Program {
    pub fn verify(&self) -> Result<(), Malformed> {
        let ends_in_entry = self.functions.values().last().is_some_and(|main| main.is_entry);
        require!(ends_in_entry, "the last function must be the entry for the top level");
        for (id, function @ Function { name, code, .. }) in self.functions.iter() {
            let takes_nothing = function.params.is_empty();
            require!(!function.is_entry || takes_nothing, "the entry `{name}` has parameters");
            let labels = Labels::new(code);
            for (index, inst) in code.iter().enumerate() {
                self.verify_inst(function, &labels, index).map_err(|why| {
                    Malformed(format!("in `{name}`, `{}`: {why}", self.line(id, inst).trim()))
                })?;
            }
            let blocks = Blocks::new(code);
            let reaches_end = blocks.ids().last().is_some_and(|last| blocks.cfg.is_reachable(last));
            let runs_on = reaches_end && code.last().is_none_or(Inst::falls_through);
            require!(!runs_on, "`{name}` can run past its last instruction: it needs a `ret`");
        }
        Ok(())
    }

    /// Verifies the program, and that it has come as far as `stage`.
    pub fn verify_at(&self, stage: Stage) -> Result<(), Malformed> {
        require!(self.stage == stage, "the stage should be `{stage}`, not `{}`", self.stage);
        self.verify()
    }

    fn verify_inst(
        &self,
        function: &Function,
        labels: &Labels,
        at: usize,
    ) -> Result<(), Malformed> {
        let inst = &function.code[at];
        match *inst {
            Inst::Label(label) => {
                require_that(labels.find(label) == Some(at), "it is defined twice")
            }
            Inst::Jmp(label) | Inst::J(_, label) => {
                require_that(labels.find(label).is_some(), "the label is not defined")
            }
            Inst::Call(Callee::Function(id)) => {
                require_that(self.functions.get(id).is_some(), "there is no such function")
            }
            Inst::TailCall(id) => require_that(
                self.stage == Stage::Final
                    && self.functions.get(id).is_some_and(|callee| {
                        callee.result == function.result && callee.stack_params() == 0
                    }),
                "only final code jumps to a function, and only to one with the same type of result \
                 and no arguments on the stack",
            ),
            _ => require_that(inst.is_encodable(), why_not_encodable(inst)),
        }?;

        let (mut names_virtual, mut names_rsp) =
            (false, matches!(inst, Inst::Push(_) | Inst::Pop(_)));
        inst.for_each_reg(|reg| {
            names_virtual |= reg.is_virtual();
            names_rsp |= reg == RSP;
        });
        let (stage, is_final) = (self.stage, self.stage == Stage::Final);
        require!(
            !names_virtual || stage == Stage::Selected,
            "{stage} code has no virtual registers"
        );
        require!(!names_rsp || is_final, "{stage} code leaves rsp alone");
        for operand in inst.operands() {
            match operand {
                Operand::Mem(_) if !matches!(inst, Inst::Binary(Op::Lea, ..)) => {
                    require!(is_final, "{stage} code names slots, not addresses");
                }
                Operand::Slot(_) if is_final => require_that(false, "final code has no slots")?,
                Operand::Slot(Slot::Incoming(n)) => {
                    require!(n < function.stack_params(), "no argument arrives there");
                }
                Operand::Slot(Slot::Spill(n) | Slot::Outgoing(n)) => {
                    require!(n < MAX_SLOTS, "slots count up from 0, to less than {MAX_SLOTS}");
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn require_that(holds: bool, why_not: &str) -> Result<(), Malformed> {
    if holds { Ok(()) } else { Err(Malformed(why_not.into())) }
}

/// What the CPU cares about in an operand.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Int,
    Float,
    Small,
    Large,
    Memory,
    ReadOnly,
    Invalid,
}

fn kind(operand: Operand) -> Kind {
    match operand {
        Operand::Reg(reg) if reg.scalar() == Scalar::Int => Kind::Int,
        Operand::Reg(_) => Kind::Float,
        Operand::Imm(n) if i32::try_from(n).is_ok() => Kind::Small,
        Operand::Imm(_) => Kind::Large,
        Operand::Mem(address) if !is_valid(address) => Kind::Invalid,
        Operand::Mem(_) | Operand::Slot(_) => Kind::Memory,
        Operand::Const(_) => Kind::ReadOnly,
    }
}

fn is_valid(Address { base, index, .. }: Address) -> bool {
    base.scalar() == Scalar::Int
        && index.is_none_or(|(index, scale)| {
            index.scalar() == Scalar::Int && index != RSP && matches!(scale, 1 | 2 | 4 | 8)
        })
}

impl Inst {
    /// Whether the CPU has this instruction with operands of these kinds.
    pub fn is_encodable(&self) -> bool {
        use {Kind::*, Op::*};
        match *self {
            Inst::Binary(op, first, second) => match (op, kind(first), kind(second)) {
                (Mov, Int, Large) => true,
                (Mov | Add | Sub | And | Or | Xor | Cmp | Test, Memory, Int | Small) => true,
                (Mov | Add | Sub | And | Or | Xor | Cmp | Test | Imul, Int, source) => {
                    matches!(source, Int | Small | Memory | ReadOnly)
                }
                (Lea, Int, Memory) => matches!(second, Operand::Mem(_)),
                (Shl | Shr | Sar, Int | Memory, _) => matches!(second, Operand::Imm(0..64)),
                (Movsd, Memory, Float) | (Movq, Float, Int) | (Movq, Int, Float) => true,
                (
                    Movsd | Addsd | Subsd | Mulsd | Divsd | Sqrtsd | Floor | Ceil | Ucomisd,
                    Float,
                    source,
                )
                | (Cvttsd2si, Int, source) => matches!(source, Float | Memory | ReadOnly),
                (Andpd | Xorpd, Float, Float) | (Cvtsi2sd, Float, Int | Memory) => true,
                _ => false,
            },
            Inst::Neg(only) | Inst::Idiv(only) | Inst::WideMul(only) => {
                matches!(kind(only), Int | Memory)
            }
            Inst::Cmov(_, to, from) => kind(to.into()) == Int && matches!(kind(from), Int | Memory),
            Inst::Push(from) => matches!(kind(from), Int | Small | Memory | ReadOnly),
            Inst::Set(_, to) | Inst::Pop(to) => kind(to.into()) == Int,
            _ => true,
        }
    }
}

fn why_not_encodable(inst: &Inst) -> &'static str {
    let has = |wanted| inst.operands().any(|operand| kind(operand) == wanted);
    if has(Kind::Large) {
        "only `mov` to an integer register takes an immediate that needs more than 32 bits"
    } else if has(Kind::Invalid) {
        "an address is an integer register, plus one other than rsp times 1, 2, 4 or 8"
    } else if inst.operands().filter(|operand| operand.is_memory()).count() == 2 {
        "no instruction has two operands in memory"
    } else {
        "the CPU has no such instruction for operands of these kinds"
    }
}
