//! The exercises on x86-64. Each answer must [verify](Program::verify), keep the functions of its
//! question in their order and with their types, and behave the same on the [emulator](super::emulator).

use super::Program;
use crate::anf;

/// The exercise `x86`: translates A-normal form to machine code.
///
/// The answer is at [`Stage::Final`](super::Stage::Final), and has a
/// [`Function::new`](super::Function::new) for each function. It follows the
/// [calling convention](super::convention), and gives each operator the meaning that
/// [`prim`](crate::prim) defines. A division by zero calls
/// [`Callee::DivisionByZero`](super::Callee::DivisionByZero). Speed earns nothing: the code may take
/// a hundred instructions for each binding.
///
/// A loop must not grow the stack. A case whose first line is `# goal: steady stack` has no
/// recursion, and runs on a stack of 64 KiB.
pub trait GenerateX86 {
    fn generate(&self, program: &anf::Program) -> Program;
}

/// The exercise `regalloc`: replaces virtual registers with physical ones and spill slots.
///
/// The question is at [`Stage::Selected`](super::Stage::Selected), and the answer at
/// [`Stage::Allocated`](super::Stage::Allocated). Any register but `rsp` may be used, and a later
/// pass saves the callee-saved ones. In the question:
///
/// - a virtual register may be written more than once;
/// - physical registers already carry arguments, results and the operands of division and wide
///   multiplication. Such a value is never live from one block to the next;
/// - `r10`, `r11`, `xmm14` and `xmm15` are not named, and no instruction reads more than two
///   virtual registers or writes more than one, so those four are enough to reach spilled values;
/// - the flags may be live between any two instructions. Moves keep them.
///
/// Any correct allocation passes a case, unless its first line sets a goal. Goals count the
/// instructions that *run*:
///
/// - `# goal: few spills`: the answer touches spill slots at most a fifth as often as the question's
///   instructions name virtual registers;
/// - `# goal: few copies`: the answer moves a value among registers and spill slots at most a third
///   as often as the question does. A move from a register to itself counts, so drop it.
///
/// Graph colouring with coalescing meets the goals with room to spare. So does linear scan, if its
/// intervals have holes, and it heeds copies and the weight of loops.
pub trait AllocateRegisters {
    fn allocate(&self, program: &Program) -> Program;
}

/// The exercise `schedule`: reorders instructions so that the CPU waits less.
///
/// The question is selected or allocated code, and the answer keeps its stage. Instructions change
/// places only within a [region](super::cost::regions), and none is added, dropped or altered. Each
/// must still read the values that it read before, from registers, slots and the flags, and at the
/// region's end every register and slot must hold what it held before. The flags need not: they are
/// never live into or out of a region. So two instructions that set flags which nobody reads are
/// free to swap.
///
/// A case whose first line sets the goal `fewer cycles` also compares the
/// [cycles](super::cost) of a run with list scheduling, which always starts, of the instructions
/// whose inputs are ready, the one with the longest chain of latencies after it. The answer must
/// save at least two thirds of what that saves, which leaves room to break ties in any way.
pub trait ScheduleInstructions {
    fn schedule(&self, program: &Program) -> Program;
}

/// The exercise `peephole`: improves code by looking at a few instructions at a time.
///
/// The question is the plain translation of ANF, and both it and the answer are at
/// [`Stage::Final`](super::Stage::Final). In the question the flags are never live at a label or
/// after `jmp`. No answer may run more instructions than its question.
///
/// A case's first line sets a goal, which counts instructions of one kind as they run. The
/// answer must save at least three quarters of what these rules do, when they are applied
/// until none fits. `m` is memory, `r` and `s` are registers, and `mov` stands for `movsd` too.
///
/// | goal: fewer | rule | becomes |
/// |---|---|---|
/// | `loads` | `mov m, r` `mov s, m` | `mov m, r` `mov s, r` |
/// | `moves` | `mov r, r` | nothing |
/// | `operations` | `add r, 0`, `sub r, 0` or `imul r, 1`, if the flags are dead | nothing |
/// | | `imul r, 8` (any power of two) | `shl r, 3`, which counts as one cycle and not three |
/// | `comparisons` | `setl r`, any stores of `r`, `test r, r` `je L` | `setl r`, the stores, `jge L` |
/// | `jumps` | a jump to `L`, where `jmp M` follows `L:` and any other labels | a jump to `M` |
/// | | `jmp L`, where only labels come before `L:` | nothing |
/// | | `je L` `jmp M` `L:` | `jne M` `L:` |
///
/// `setl` and `je` stand for any condition. Rules of your own are welcome.
pub trait ImproveLocally {
    fn improve(&self, program: &Program) -> Program;
}
