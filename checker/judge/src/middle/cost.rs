//! What each optimisation is judged by. Only what it should remove is counted, so that a solution
//! is free to add the copies, jumps and blocks that suit it.

use std::collections::HashMap;

use phasebook_core::middle::ssa::{ENTRY, Exit, Label, Operation, Program, Var};
use phasebook_core::prim::FunctionId;
use phasebook_opt::Profile;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cost {
    Operations,
    OperationsAndBranches,
    CopiesAndArguments,
    Calls,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Definition(Var),
    Branch(Label),
}

/// A part of a function that counts, and how often it ran.
struct Charge<'a> {
    function: FunctionId,
    label: Label,
    part: Part,
    /// `None` for a parameter or a branch.
    operation: Option<&'a Operation>,
    runs: u64,
}

/// A part of a function that runs more often than it needs to.
pub(super) struct Saving {
    pub function: FunctionId,
    pub label: Label,
    pub text: String,
}

impl Cost {
    pub fn description(self) -> &'static str {
        match self {
            Cost::Operations => "instructions other than copies",
            Cost::OperationsAndBranches => "branches and instructions other than copies",
            Cost::CopiesAndArguments => "copies and block arguments",
            Cost::Calls => "calls",
        }
    }

    pub fn total(self, program: &Program, profile: &Profile) -> u64 {
        self.charges(program, profile).iter().map(|charge| charge.runs).sum()
    }

    /// The parts that run less often in the better program.
    pub fn savings(
        self,
        (program, profile): (&Program, &Profile),
        (better, better_profile): (&Program, &Profile),
    ) -> Vec<Saving> {
        let needed = self.charges(better, better_profile).into_iter();
        let needed: HashMap<_, _> = needed.map(|it| ((it.function, it.part), it.runs)).collect();
        let describe = |Charge { function: id, label, part, operation, runs }| {
            let needed =
                Some(needed.get(&(id, part)).copied().unwrap_or(0)).filter(|&it| it < runs)?;
            let function = &program.functions[id];
            let part = match (part, operation) {
                (Part::Definition(var), Some(it)) => program.instruction_text(function, var, it),
                (Part::Definition(var), None) => format!("the parameter {var}"),
                (Part::Branch(label), _) => function.blocks[label].exit.to_string(),
            };
            let text = format!("in `{}`, {part}: costs {runs}, needs {needed}", function.name);
            Some(Saving { function: id, label, text })
        };
        self.charges(program, profile).into_iter().filter_map(describe).collect()
    }

    fn charges<'a>(self, program: &'a Program, profile: &Profile) -> Vec<Charge<'a>> {
        let mut charges = Vec::new();
        for (function, body) in program.functions.iter() {
            for (label, block) in body.blocks.iter() {
                let runs = profile[function][label];
                let mut charge = |part, operation| {
                    charges.push(Charge { function, label, part, operation, runs })
                };
                if self == Cost::CopiesAndArguments && label != ENTRY {
                    block.params.iter().for_each(|&param| charge(Part::Definition(param), None));
                }
                for (var, operation) in block.instructions.iter().filter(|it| self.counts(&it.1)) {
                    charge(Part::Definition(*var), Some(operation));
                }
                if let (Cost::OperationsAndBranches, Exit::Branch { .. }) = (self, &block.exit) {
                    charge(Part::Branch(label), None);
                }
            }
        }
        charges
    }

    fn counts(self, operation: &Operation) -> bool {
        let is_copy = matches!(operation, Operation::Copy(_));
        match self {
            Cost::Operations | Cost::OperationsAndBranches => !is_copy,
            Cost::CopiesAndArguments => is_copy,
            Cost::Calls => matches!(operation, Operation::Call(..)),
        }
    }
}
