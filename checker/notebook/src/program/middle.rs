//! SSA form: its graphs, and what each pass does to it.

use phasebook_core::middle::ssa::{self, ENTRY};
use phasebook_core::support::flow::{Cfg, Dominators};
use phasebook_draw::middle::control_flow_graph;
use phasebook_draw::table::Table;
use phasebook_draw::theory::forest;
use phasebook_engine::Failure;
use phasebook_engine::stage::PassResult;
use phasebook_pipeline::middle::Pass;

use super::{Subject, Viewed};
use crate::html;

/// Inlining again and again can double a program each time.
const MAX_PASSES: usize = 64;

impl Subject<'_> {
    pub(super) fn control_flow(&self) -> Viewed {
        let program = self.after(&self.passes(&[])?)?;
        Ok(html::drawing(control_flow_graph(&program, &program.functions[self.focus()])))
    }

    pub(super) fn dominators(&self) -> Viewed {
        let program = self.after(&self.passes(&[])?)?;
        let dominators = Dominators::new(&Cfg::new(&program.functions[self.focus()]));
        Ok(html::drawing(forest(vec![ENTRY], |label| {
            (label.to_string(), dominators.children(label).to_vec())
        })))
    }

    pub(super) fn optimised(&self) -> Result<ssa::Program, Failure> {
        self.after(&self.passes(Pass::DEFAULT_ORDER)?)
    }

    /// A frame for each pass that changes what is shown.
    pub(super) fn pass_by_pass(&self) -> Viewed {
        let mut program = self.after(&[])?;
        let mut shown = self.excerpt(&program);
        let mut frames = vec![("SSA form, as it is built.".to_owned(), html::code(&shown))];
        let passes = self.passes(Pass::DEFAULT_ORDER)?;
        for (pass, place) in passes.iter().zip(1..) {
            program = self.compiler.phases.middle.run_pass(*pass, program)?;
            let before = std::mem::replace(&mut shown, self.excerpt(&program));
            if before != shown {
                frames
                    .push((format!("{pass} {}.", pass.summary()), html::changes(&before, &shown)));
            } else if place == passes.len() {
                frames.push((format!("{pass} changes nothing."), html::code(&shown)));
            }
        }
        Ok(html::steps(frames))
    }

    pub(super) fn costs(&self) -> Viewed {
        let results =
            self.compiler.trace_passes(&self.program, &self.passes(Pass::DEFAULT_ORDER)?)?;
        let row = |PassResult { pass, program, steps }: PassResult| {
            let steps = steps.map_or("too many".into(), |steps| steps.to_string());
            [pass.map_or("(none)", Pass::name).to_owned(), program.size().to_string(), steps]
        };
        Ok(Table::new(["after", "size", "steps run"])
            .align_right([1, 2])
            .with_rows(results.into_iter().map(row))
            .html())
    }

    fn after(&self, passes: &[Pass]) -> Result<ssa::Program, Failure> {
        Ok(self.compiler.phases.middle.optimise(&self.compiler.anf(&self.program)?, passes)?)
    }

    /// Those that the cell names, if it names any.
    fn passes(&self, default: &[Pass]) -> Result<Vec<Pass>, Failure> {
        let names = self.cell.setting("passes").split([',', ' ']).filter(|name| !name.is_empty());
        let passes: Vec<Pass> =
            names.map(str::parse).collect::<Result<_, _>>().map_err(Failure::Unavailable)?;
        match passes.len() {
            0 => Ok(default.to_vec()),
            1..=MAX_PASSES => Ok(passes),
            _ => Err(Failure::Unavailable(format!("a cell runs at most {MAX_PASSES} passes"))),
        }
    }
}
