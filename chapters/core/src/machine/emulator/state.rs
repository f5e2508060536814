//! Registers and the stack, in which each word knows whether it holds anything.

use super::arithmetic::Flags;
use super::{MAX_STACK_BYTES, Profile, Stop};
use crate::machine::convention::RED_ZONE_BYTES;
use crate::machine::reg::RSP;
use crate::machine::{Address, Function, Labels, Operand, Program, Reg, Slot};
use crate::prim::FunctionId;
use crate::runtime::{Runtime, Trap};
use crate::support::{Id, Table};

/// The address just above the stack.
const STACK_TOP: u64 = 0x7fff_0000_0000;

/// Bits, or the reason why there are none.
#[derive(Clone, Copy, PartialEq)]
pub enum Word {
    Bits(u64),
    NeverSet,
    LostInCall,
    /// What a callee-saved register held when the function began.
    Callers(Reg),
}

pub struct Machine<'a, 'host> {
    pub program: &'a Program,
    pub runtime: &'a mut Runtime<'host>,
    pub layouts: Table<FunctionId, Layout>,
    pub profile: Profile,
    /// The function and index of the instruction that is running.
    pub current: (FunctionId, usize),
    pub regs: [Word; Reg::PHYSICAL_COUNT],
    pub flags: Option<Flags>,
    /// From the top downwards, as far as anything is set.
    stack: Vec<Word>,
    pub stack_bytes: u64,
    pub frame: Frame,
    pub callers: Vec<Frame>,
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub function: FunctionId,
    /// The index of the next instruction.
    pub next: usize,
    /// Where the return address is.
    pub entry_rsp: u64,
    /// What the callee-saved registers held at the call.
    pub saved: [Word; 6],
}

/// The frame that the emulator gives to code that has none. Downwards from the return address come
/// spill slots, virtual registers and outgoing slots.
pub struct Layout {
    pub labels: Labels,
    pub incoming: u64,
    spills: u64,
    pub words: u64,
}

impl Layout {
    fn new(function: &Function) -> Layout {
        let incoming = function.stack_params().into();
        let (spills, outgoing) = function.slot_counts();
        let virtuals = (function.reg_bound() - Reg::PHYSICAL_COUNT) as u64;
        // An odd number of words keeps the stack aligned.
        let words = (u64::from(spills) + virtuals + u64::from(outgoing)) | 1;
        Layout { labels: Labels::new(&function.code), incoming, spills: spills.into(), words }
    }
}

impl<'a, 'host> Machine<'a, 'host> {
    pub fn new(program: &'a Program, entry: FunctionId, runtime: &'a mut Runtime<'host>) -> Self {
        let mut regs = [Word::NeverSet; Reg::PHYSICAL_COUNT];
        regs[RSP.index()] = Word::Bits(STACK_TOP);
        Machine {
            program,
            runtime,
            layouts: program.functions.map(Layout::new),
            profile: Profile(program.functions.map(|function| vec![0; function.code.len()])),
            current: (entry, 0),
            regs,
            flags: None,
            stack: Vec::new(),
            stack_bytes: MAX_STACK_BYTES,
            frame: Frame {
                function: entry,
                next: 0,
                entry_rsp: STACK_TOP,
                saved: [Word::NeverSet; 6],
            },
            callers: Vec::new(),
        }
    }

    /// The bits of an operand, to compute with.
    pub fn value(&self, operand: impl Into<Operand>) -> Result<u64, Stop> {
        let operand = operand.into();
        let why = match self.get(operand)? {
            Word::Bits(bits) => return Ok(bits),
            Word::NeverSet if operand.is_memory() => {
                "was never set, or lay below rsp during a call".into()
            }
            Word::NeverSet => "was never set, or was copied from a place that held nothing".into(),
            Word::LostInCall => "did not survive a call".into(),
            Word::Callers(reg) => format!("is the caller's {reg}"),
        };
        Err(Stop::Broke(format!("needs {operand}, but its value {why}")))
    }

    pub fn set(&mut self, operand: impl Into<Operand>, bits: u64) -> Result<(), Stop> {
        self.put(operand, Word::Bits(bits))
    }

    pub fn get(&self, operand: Operand) -> Result<Word, Stop> {
        Ok(match operand {
            Operand::Imm(n) => Word::Bits(n as u64),
            Operand::Const(bits) => Word::Bits(bits),
            Operand::Reg(reg) if !reg.is_virtual() => self.regs[reg.index()],
            _ => self.stack.get(self.locate(operand)?).copied().unwrap_or(Word::NeverSet),
        })
    }

    pub fn put(&mut self, operand: impl Into<Operand>, word: Word) -> Result<(), Stop> {
        match operand.into() {
            Operand::Reg(reg) if !reg.is_virtual() => self.regs[reg.index()] = word,
            operand => {
                let index = self.locate(operand)?;
                // Filling a vast frame takes time, which a step budget must see.
                for _ in 0..index.saturating_sub(self.stack.len()) / 256 {
                    self.runtime.step()?;
                }
                self.stack.resize(self.stack.len().max(index + 1), Word::NeverSet);
                self.stack[index] = word;
            }
        }
        Ok(())
    }

    pub fn address(&self, Address { base, index, offset }: Address) -> Result<u64, Stop> {
        let scaled = match index {
            Some((index, scale)) => self.value(index)?.wrapping_mul(scale.into()),
            None => 0,
        };
        Ok(self.value(base)?.wrapping_add(scaled).wrapping_add_signed(offset.into()))
    }

    /// Loses what the stack holds below `address`.
    pub fn forget_below(&mut self, address: u64) {
        self.stack.truncate((STACK_TOP.saturating_sub(address) / 8) as usize);
    }

    pub fn check_depth(&self, address: u64) -> Result<(), Trap> {
        if address < STACK_TOP - self.stack_bytes { Err(Trap::StackOverflow) } else { Ok(()) }
    }

    /// The index in `stack` of an operand that lives there.
    fn locate(&self, operand: Operand) -> Result<usize, Stop> {
        let (layout, entry_rsp) = (&self.layouts[self.frame.function], self.frame.entry_rsp);
        let own_word = |number: u64| entry_rsp - 8 - 8 * number;
        let address = match operand {
            Operand::Mem(address) => self.check_access(self.address(address)?)?,
            Operand::Slot(Slot::Spill(n)) => own_word(n.into()),
            Operand::Slot(Slot::Incoming(n)) => entry_rsp + 8 + 8 * u64::from(n),
            Operand::Slot(Slot::Outgoing(n)) => own_word(layout.words - 1 - u64::from(n)),
            Operand::Reg(reg) => {
                own_word(layout.spills + (reg.index() - Reg::PHYSICAL_COUNT) as u64)
            }
            Operand::Imm(_) | Operand::Const(_) => unreachable!("constants are never written"),
        };
        self.check_depth(address)?;
        Ok(((STACK_TOP - address) / 8 - 1) as usize)
    }

    fn check_access(&self, address: u64) -> Result<u64, Stop> {
        let (layout, entry_rsp) = (&self.layouts[self.frame.function], self.frame.entry_rsp);
        let rule = if address < self.value(RSP)?.saturating_sub(RED_ZONE_BYTES) {
            "reaches more than 128 bytes below rsp, where a signal handler may write at any time"
        } else if address == entry_rsp {
            "touches the return address"
        } else if address > entry_rsp + 8 * layout.incoming {
            "reaches above the function's frame and arguments"
        } else if !address.is_multiple_of(8) {
            "uses an address that is not a multiple of 8"
        } else {
            return Ok(address);
        };
        Err(Stop::Broke(rule.into()))
    }
}
