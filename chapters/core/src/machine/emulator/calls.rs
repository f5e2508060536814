//! Calls and returns, where the calling convention is enforced.

use super::Stop;
use super::state::{Frame, Machine, Word};
use crate::machine::asm::at;
use crate::machine::convention::{CALLEE_SAVED, CALLER_SAVED, Location, locations, result_reg};
use crate::machine::reg::{RSP, XMM0};
use crate::machine::{Callee, Operand, Reg, Stage};
use crate::prim::{FunctionId, Position, Value};
use crate::runtime::Trap;
use crate::support::Id;

impl Machine<'_, '_> {
    pub(super) fn call(&mut self, callee: Callee) -> Result<(), Stop> {
        let rsp = self.value(RSP)?;
        if rsp >= self.frame.entry_rsp || !rsp.is_multiple_of(16) {
            let rule = match rsp % 16 {
                0 => "runs with rsp above the function's own frame".into(),
                over => format!("needs rsp to be a multiple of 16, but it is {over} more than one"),
            };
            return Err(Stop::Broke(rule));
        }
        let args = self.arguments(callee)?;
        self.forget_below(rsp);
        match callee {
            Callee::DivisionByZero => {
                Err(Trap::DivisionByZero(Position::unpack(args[0].int())).into())
            }
            Callee::Routine(routine) => {
                let result = self.runtime.call(routine, &args)?;
                self.clobber(Word::LostInCall);
                self.set(XMM0, result.bits())
            }
            Callee::Function(id) => {
                self.hand_over(args)?;
                self.enter(id)
            }
        }
    }

    pub(super) fn tail_call(&mut self, function: FunctionId) -> Result<(), Stop> {
        self.check_given_back()?;
        self.hand_over(self.arguments(Callee::Function(function))?)?;
        self.forget_below(self.frame.entry_rsp);
        self.frame = Frame { function, next: 0, ..self.frame };
        Ok(())
    }

    fn arguments(&self, callee: Callee) -> Result<Vec<Value>, Stop> {
        let params = self.program.params_of(callee).iter().copied();
        let places = locations(params.clone()).zip(params);
        places.map(|(place, scalar)| Ok(scalar.from_bits(self.value(operand(place))?))).collect()
    }

    /// Of the caller-saved registers, the callee finds only its arguments set.
    fn hand_over(&mut self, args: Vec<Value>) -> Result<(), Stop> {
        self.clobber(Word::NeverSet);
        let mut places = locations(args.iter().map(|arg| arg.scalar())).zip(&args);
        places.try_for_each(|(place, arg)| self.set(operand(place), arg.bits()))
    }

    pub(super) fn enter(&mut self, function: FunctionId) -> Result<(), Stop> {
        let entry_rsp = self.value(RSP)?.wrapping_sub(8);
        self.check_depth(entry_rsp)?;
        let saved = CALLEE_SAVED.map(|reg| self.swap(reg, Word::Callers(reg)));
        let frame = Frame { function, next: 0, entry_rsp, saved };
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        let supplied =
            if self.program.stage == Stage::Final { 0 } else { self.layouts[function].words };
        self.set(RSP, entry_rsp - 8 * supplied)
    }

    pub(super) fn ret(&mut self) -> Result<(), Stop> {
        let Frame { function, entry_rsp, saved, .. } = self.frame;
        if self.program.stage == Stage::Final {
            self.check_given_back()?;
        }
        let result_reg = result_reg(self.program.functions[function].result);
        let result = self.value(result_reg)?;
        self.clobber(Word::LostInCall);
        for (reg, word) in CALLEE_SAVED.into_iter().zip(saved) {
            self.swap(reg, word);
        }
        self.forget_below(entry_rsp + 8 + 8 * self.layouts[function].incoming);
        self.frame = self.callers.pop().expect("a function that runs has a caller");
        self.set(RSP, entry_rsp + 8)?;
        self.set(result_reg, result)
    }

    fn check_given_back(&self) -> Result<(), Stop> {
        let changed =
            CALLEE_SAVED.iter().find(|&&reg| self.regs[reg.index()] != Word::Callers(reg));
        let rule = match (self.value(RSP)?.wrapping_sub(self.frame.entry_rsp) as i64, changed) {
            (0, None) => return Ok(()),
            (0, Some(reg)) => format!("leaves {reg} changed, which the caller expects to keep"),
            (off @ ..0, _) => {
                format!("finds rsp {} bytes below the return address", off.unsigned_abs())
            }
            (off, _) => format!("finds rsp {off} bytes above the return address"),
        };
        Err(Stop::Broke(rule))
    }

    fn clobber(&mut self, with: Word) {
        self.flags = None;
        for reg in CALLER_SAVED {
            self.swap(reg, with);
        }
    }

    fn swap(&mut self, reg: Reg, word: Word) -> Word {
        std::mem::replace(&mut self.regs[reg.index()], word)
    }
}

/// Where the caller has put an argument.
fn operand(place: Location) -> Operand {
    match place {
        Location::Reg(reg) => reg.into(),
        Location::Stack(n) => at(RSP, 8 * n as i32),
    }
}
