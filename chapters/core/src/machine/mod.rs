//! x86-64 code: a small part of the instruction set, which is all that the language needs.
//!
//! Programs print as GNU `as` reads them, in Intel's order: the destination comes first. They run
//! on an [`emulator`] that works on any CPU and stops at the first instruction that breaks a rule.
//!
//! ```
//! use phasebook_core::machine::Program;
//!
//! let program: Program = "
//!     ks.top.level:  # pub () -> float
//!         push rbp
//!         mov rdi, 6
//!         imul rdi, 7
//!         call rt_put_int
//!         pop rbp
//!         ret"
//! .parse()?;
//! program.verify()?;
//! assert_eq!(program.run(&[], 100)?.behaviour.output, b"42\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | see |
//! |---|---|
//! | write instructions | [`Inst`], and the shorthands in [`asm`] |
//! | call and be called | [`convention`] |
//! | learn what an instruction reads and writes | [`Program::effects`] |
//! | find blocks and live registers | [`Blocks`] |
//! | count cycles | [`cost`] |

pub mod asm;
mod blocks;
pub mod convention;
pub mod cost;
mod effects;
pub mod emulator;
mod inst;
mod phases;
mod print;
mod read;
pub mod reg;
mod verify;

use serde::{Deserialize, Serialize};

use crate::prim::{FunctionId, Scalar};
use crate::support::{Id, Table};
use crate::text::word_enum;
pub use blocks::{Block, Blocks, Labels};
pub use effects::Effects;
pub use inst::{Address, Callee, Cond, Inst, Label, Op, Operand, Slot};
pub use phases::{AllocateRegisters, GenerateX86, ImproveLocally, ScheduleInstructions};
pub use print::constant_symbol;
pub use reg::{Reg, Regs};
pub use verify::MAX_SLOTS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Program {
    pub stage: Stage,
    /// The last one runs the top-level expressions.
    pub functions: Table<FunctionId, Function>,
}

word_enum! {
    /// How far code has come on its way to the CPU.
    ///
    /// Before the final stage a function has no frame. It names [`Slot`]s instead of addresses,
    /// never touches `rsp`, and may overwrite callee-saved registers: a later pass saves them.
    Stage {
        /// With as many virtual registers as it likes.
        Selected = "selected",
        /// With physical registers only.
        Allocated = "allocated",
        /// Ready to assemble: physical registers, addresses, prologues and epilogues.
        Final = "final",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    /// Whether it may be called from outside the program: a test, or the top level.
    pub is_entry: bool,
    pub params: Vec<Scalar>,
    pub result: Scalar,
    pub code: Vec<Inst>,
}

impl Program {
    /// The function that runs the top-level expressions.
    pub fn main(&self) -> FunctionId {
        FunctionId::new(self.functions.len() - 1)
    }

    /// The same functions, each with the code that `rewrite` makes for it.
    pub fn rewrite(
        &self,
        stage: Stage,
        mut rewrite: impl FnMut(&Function) -> Vec<Inst>,
    ) -> Program {
        let functions = self.functions.map(|function| Function {
            name: function.name.clone(),
            params: function.params.clone(),
            code: rewrite(function),
            ..*function
        });
        Program { stage, functions }
    }

    /// The types of the callee's parameters.
    pub fn params_of(&self, callee: Callee) -> &[Scalar] {
        match callee {
            Callee::Function(id) => &self.functions[id].params,
            Callee::Routine(routine) => routine.params(),
            Callee::DivisionByZero => &[Scalar::Int],
        }
    }
}

impl Function {
    /// The function that `source` becomes, given its code.
    pub fn new(source: &crate::anf::Function, code: Vec<Inst>) -> Function {
        let (name, params) = (source.name.clone(), source.param_types().collect());
        Function { name, is_entry: source.is_entry, params, result: source.result, code }
    }

    /// Every register in the code has an index below this: the size for a table or a bit set.
    pub fn reg_bound(&self) -> usize {
        let mut bound = Reg::PHYSICAL_COUNT;
        for inst in &self.code {
            inst.for_each_reg(|reg| bound = bound.max(reg.index() + 1));
        }
        bound
    }

    /// How many of its arguments arrive on the stack.
    pub fn stack_params(&self) -> u32 {
        let places = convention::locations(self.params.iter().copied());
        places.filter(|place| matches!(place, convention::Location::Stack(_))).count() as u32
    }

    /// How many spill slots and how many outgoing slots the frame needs.
    pub fn slot_counts(&self) -> (u32, u32) {
        let operands = self.code.iter().flat_map(Inst::operands);
        operands.fold((0, 0), |(spills, outgoing), operand| match operand {
            Operand::Slot(Slot::Spill(n)) => (spills.max(n + 1), outgoing),
            Operand::Slot(Slot::Outgoing(n)) => (spills, outgoing.max(n + 1)),
            _ => (spills, outgoing),
        })
    }
}
