//! Gives allocated code its frames: slots become addresses, and prologues and epilogues are added.
//!
//! Upwards from `rsp` lie the outgoing slots, the spill slots, the saved registers, the return
//! address and the incoming slots. There is no frame pointer. The prologue is *shrink-wrapped*: it
//! runs only on the paths that need it, so the base case of a recursion usually has none.

use phasebook_core::machine::asm::{at, lea};
use phasebook_core::machine::convention::CALLEE_SAVED;
use phasebook_core::machine::reg::RSP;
use phasebook_core::machine::{
    Block, Blocks, Callee, Function, Inst, Operand, Program, Reg, Regs, Slot, Stage,
};
use phasebook_core::support::{Id, Table};

pub fn build_frames(program: &Program) -> Program {
    let mut program = program.rewrite(Stage::Final, |function| with_tail_calls(program, function));
    for function in program.functions.values_mut() {
        if function.code.iter().any(needs_frame) {
            function.code = with_frame(function);
        }
    }
    program
}

/// A call whose result is returned at once needs no frame to come back to.
fn with_tail_calls(program: &Program, function: &Function) -> Vec<Inst> {
    let mut code = Vec::with_capacity(function.code.len());
    for &inst in &function.code {
        match (code.last_mut(), inst) {
            (Some(call @ &mut Inst::Call(Callee::Function(id))), Inst::Ret)
                if program.functions[id].stack_params() == 0 =>
            {
                *call = Inst::TailCall(id);
            }
            _ => code.push(inst),
        }
    }
    code
}

fn with_frame(function: &Function) -> Vec<Inst> {
    let (frame, blocks) = (Frame::new(function), Blocks::new(&function.code));
    let framed = framed_blocks(&function.code, &blocks);
    let mut code = Vec::with_capacity(function.code.len() + 16);
    for block in blocks.ids() {
        let mut insts = function.code[blocks.span(block)].iter().peekable();
        code.extend(insts.next_if(|inst| matches!(inst, Inst::Label(_))));
        if framed[block] && blocks.cfg.predecessors(block).first().is_none_or(|&it| !framed[it]) {
            frame.prologue(&mut code);
        }
        for inst in insts {
            if matches!(inst, Inst::Ret | Inst::TailCall(_)) && framed[block] {
                frame.epilogue(&mut code);
            }
            code.push(inst.map_operands(|operand| frame.resolve(operand)));
        }
    }
    code
}

struct Frame {
    saved: Vec<Reg>,
    outgoing_slots: u32,
    /// The words between `rsp` and the saved registers.
    words: u32,
}

impl Frame {
    fn new(function: &Function) -> Frame {
        let mut is_named = [false; Reg::PHYSICAL_COUNT];
        for inst in &function.code {
            inst.for_each_reg(|reg| is_named[reg.index()] = true);
        }
        let saved = Vec::from_iter(CALLEE_SAVED.into_iter().filter(|reg| is_named[reg.index()]));
        let (spill_slots, outgoing_slots) = function.slot_counts();
        let words = spill_slots + outgoing_slots;
        // With the return address, an odd number of words makes a multiple of 16 bytes.
        let calls = function.code.iter().any(|inst| matches!(inst, Inst::Call(_)));
        let padding = calls && (words + saved.len() as u32).is_multiple_of(2);
        Frame { saved, outgoing_slots, words: words + u32::from(padding) }
    }

    fn prologue(&self, code: &mut Vec<Inst>) {
        code.extend(self.saved.iter().map(|&reg| Inst::Push(reg.into())));
        code.extend(move_rsp(-(self.words as i32)));
    }

    fn epilogue(&self, code: &mut Vec<Inst>) {
        code.extend(move_rsp(self.words as i32));
        code.extend(self.saved.iter().rev().map(|&reg| Inst::Pop(reg)));
    }

    fn resolve(&self, operand: Operand) -> Operand {
        let word = match operand {
            Operand::Slot(Slot::Outgoing(n)) => n,
            Operand::Slot(Slot::Spill(n)) => self.outgoing_slots + n,
            Operand::Slot(Slot::Incoming(n)) => self.words + self.saved.len() as u32 + 1 + n,
            _ => return operand,
        };
        at(RSP, 8 * word as i32)
    }
}

/// With `lea`, because the flags may be live where a prologue goes.
fn move_rsp(words: i32) -> Option<Inst> {
    (words != 0).then(|| lea(RSP, at(RSP, 8 * words)))
}

fn needs_frame(inst: &Inst) -> bool {
    const SAVED: Regs = Regs::of(&CALLEE_SAVED);
    let mut needs = matches!(inst, Inst::Call(_));
    inst.for_each_reg(|reg| needs |= SAVED.contains(reg));
    needs || inst.operands().any(|operand| matches!(operand, Operand::Slot(_)))
}

/// The blocks that run with the frame in place. Once built, it stays until the return; and all the
/// ways into a block must agree on whether it is built yet.
fn framed_blocks(code: &[Inst], blocks: &Blocks) -> Table<Block, bool> {
    let mut framed = Table::filled(blocks.ids().len(), false);
    let mut entered_framed = framed.clone();
    let in_need = |&block: &Block| code[blocks.span(block)].iter().any(needs_frame);
    let mut worklist = Vec::from_iter(blocks.ids().filter(in_need));
    while let Some(block) = worklist.pop() {
        if !std::mem::replace(&mut framed[block], true) {
            for &next in blocks.cfg.successors(block) {
                if !std::mem::replace(&mut entered_framed[next], true) {
                    worklist.push(next);
                    worklist.extend(blocks.cfg.predecessors(next));
                }
            }
        }
    }
    framed
}
