//! The steps of the x86-64 back end, as its exercises take them.

use std::collections::BTreeSet;

use phasebook_core::machine::{Blocks, Program, Reg, Stage};
use phasebook_core::text::commas;
use phasebook_draw::table::Table;
use phasebook_engine::Failure;
use phasebook_pipeline::machine::select;

use super::{Subject, Viewed};
use crate::{assembly, html};

impl Subject<'_> {
    pub(super) fn plain_code(&self) -> Result<Program, Failure> {
        Ok(self.compiler.phases.machine.compile_plainly(&self.compiler.anf(&self.program)?)?)
    }

    pub(super) fn peephole(&self) -> Viewed {
        let before = self.plain_code()?;
        let after = checked(self.compiler.phases.machine.peephole.improve(&before), Stage::Final)?;
        Ok(html::changes(&self.excerpt(before), &self.excerpt(after)))
    }

    pub(super) fn selected(&self) -> Result<Program, Failure> {
        Ok(select(&self.compiler.optimised(&self.program)?))
    }

    pub(super) fn allocated(&self) -> Result<Program, Failure> {
        checked(self.compiler.phases.machine.regalloc.allocate(&self.selected()?), Stage::Allocated)
    }

    /// The selected code before and after, since virtual registers leave the scheduler most room.
    pub(super) fn scheduled(&self) -> Viewed {
        let before = self.selected()?;
        let after =
            checked(self.compiler.phases.machine.schedule.schedule(&before), Stage::Selected)?;
        let cycles = |code: &Program| assembly::cycles(code, self.focus());
        Ok(html::steps([
            ("As selected.".into(), cycles(&before)),
            ("After scheduling.".into(), cycles(&after)),
        ]))
    }

    /// Each selected instruction, with the virtual registers that are live after it.
    pub(super) fn liveness(&self) -> Viewed {
        let code = self.selected()?;
        let function = &code.functions[self.focus()];
        let blocks = Blocks::new(&function.code);
        let liveness = blocks.liveness(&code, function);
        let mut rows = vec![[String::new(), String::new()]; function.code.len()];
        for block in blocks.ids() {
            let mut live = BTreeSet::<Reg>::from_iter(liveness.live_out(block).iter().copied());
            for index in blocks.span(block).rev() {
                let inst = &function.code[index];
                rows[index] = [
                    code.line(self.focus(), inst),
                    commas(live.iter().filter(|reg| reg.is_virtual())),
                ];
                let effects = code.effects(function, inst);
                effects.writes.for_each(|reg| _ = live.remove(&reg));
                live.extend(effects.reads);
            }
        }
        Ok(Table::new(["instruction", "live after it"]).with_rows(rows).html())
    }
}

fn checked(code: Program, stage: Stage) -> Result<Program, Failure> {
    code.verify_at(stage)?;
    Ok(code)
}
