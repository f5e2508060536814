//! Views of x86-64 code, whether the reader wrote it or a program was compiled to it.

use phasebook_core::machine::{Program, Stage, cost};
use phasebook_core::prim::{FunctionId, function_symbol};
use phasebook_draw::table::Table;
use phasebook_pipeline::machine::{assemble, build_frames};

use crate::{Cell, Shown, html};

/// The emulator is slower than any engine, so it stops sooner.
const MAX_EMULATED_STEPS: u64 = 2_000_000;

pub fn show(cell: &Cell, view: &str) -> Shown {
    let code: Program = cell.source.parse().map_err(|error| format!("error: {error}"))?;
    code.verify().map_err(|error| format!("error: {error}"))?;
    match view {
        "bytes" if code.stage == Stage::Selected => {
            Err("error: only physical registers can be assembled".into())
        }
        "bytes" if code.stage == Stage::Allocated => Ok(bytes(&build_frames(&code), "")),
        "bytes" => Ok(bytes(&code, "")),
        "cycles" => Ok(code.functions.ids().map(|id| cycles(&code, id)).collect()),
        _ => {
            let run = code
                .run(&[], MAX_EMULATED_STEPS)
                .map_err(|violation| format!("error: {violation}"))?;
            let steps = run.profile.steps(&code);
            Ok(crate::program::output(&run.behaviour)?
                + &html::note(format!("Instructions run: {steps}")))
        }
    }
}

/// The bytes of the function `only`, or of each if that is empty.
pub fn bytes(code: &Program, only: &str) -> String {
    let assembled = assemble(code);
    let mut dump = String::new();
    for (id, function) in code.functions.iter().filter(|(_, it)| only.is_empty() || it.name == only)
    {
        let span = assembled.span(id);
        dump += &format!("{}: {} bytes\n", function_symbol(&function.name), span.len());
        for (offset, row) in span.clone().step_by(8).zip(assembled.bytes()[span].chunks(8)) {
            dump += &format!(
                "  {offset:04x} {}\n",
                String::from_iter(row.iter().map(|byte| format!(" {byte:02x}")))
            );
        }
    }
    html::code(dump)
}

/// When each instruction starts, in each region that has more than one.
pub fn cycles(code: &Program, id: FunctionId) -> String {
    let Some(function) = code.functions.get(id) else { return String::new() };
    let mut shown = String::new();
    for region in cost::regions(&function.code)
        .map(|region| &function.code[region])
        .filter(|region| region.len() > 1)
    {
        let mut table = Table::new(["cycle", "instruction", "latency"]).align_right([0, 2]);
        let mut next_cycle = 0;
        for (start, inst) in cost::start_cycles(region).into_iter().zip(region) {
            table.marked.extend((start > next_cycle).then_some((table.rows.len(), 0)));
            table.row([start.to_string(), code.line(id, inst), cost::latency(inst).to_string()]);
            next_cycle = start + 1;
        }
        shown += &(table.html()
            + &html::note(format!(
                "{} cycles. A marked instruction had to wait.",
                cost::cycles(region)
            )));
    }
    shown
}
