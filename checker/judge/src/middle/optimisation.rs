//! The judge that the five optimisations share.

use phasebook_core::middle::BuildSsa;
use phasebook_core::middle::ssa::Program;
use phasebook_core::support::Id;
use phasebook_draw::middle::control_flow_graph;
use phasebook_opt::{Pass, Profile, Ssa, evaluate, without_unreachable_blocks};

use super::cost::{Cost, Saving};
use super::{check_signatures, listing, ssa_signatures, step_budget, under_reference_top_level};
use crate::Mistake;
use crate::programs::Sample;

/// The passes that leave no copy, of a variable or of a constant.
pub(super) const WITHOUT_COPIES: &[Pass] = &[Pass::Fold, Pass::CopyProp];

/// One case of one optimisation.
pub(super) struct Optimisation {
    sample: Sample,
    pub given: Program,
    cost: Cost,
    reference: Box<dyn Fn(Program) -> Program + Send + Sync>,
    max_steps: u64,
    /// What the reference's result costs, under its own top level and under the given one.
    bounds: [u64; 2],
}

impl Optimisation {
    /// The program given is the case in SSA form, after the passes in `preparation`. `reference`
    /// must do what the contract asks and no more, since its cost is the bound, and must keep
    /// labels and variables as they are.
    pub fn new(
        case: &str,
        preparation: &[Pass],
        cost: Cost,
        reference: impl Fn(Program) -> Program + Send + Sync + 'static,
    ) -> Result<Optimisation, String> {
        let sample = Sample::new(case)?;
        let given = Pass::run_all(preparation, Ssa.build_ssa(&sample.anf));
        let best = reference(given.clone());
        let max_steps = step_budget(&given)?.max(step_budget(&best)?);
        let reference = Box::new(reference);
        let mut this = Optimisation { sample, given, cost, reference, max_steps, bounds: [0; 2] };
        let cost_of = |program: &Program| {
            let profile = this.run(program).map_err(|mistake| mistake.summary)?;
            Ok::<u64, String>(cost.total(program, &profile))
        };
        let own = cost_of(&best)?;
        let afresh = this.with_given_top_level(&best).map_or(Ok(own), |other| cost_of(&other))?;
        this.bounds = [own, afresh];
        Ok(this)
    }

    pub fn judge(&self, answer: &Program) -> Result<(), Mistake> {
        self.check(answer).map_err(|mistake| self.with_listings(mistake, answer))
    }

    fn with_listings(&self, mistake: Mistake, answer: &Program) -> Mistake {
        mistake.with("given", listing(&self.given)).with("your result", listing(answer))
    }

    fn check(&self, answer: &Program) -> Result<(), Mistake> {
        answer.verify()?;
        check_signatures(&ssa_signatures(&self.given), &ssa_signatures(answer))?;
        let [own, afresh] = self.bounds;
        let Some(called_afresh) = self.with_given_top_level(answer) else {
            return self.measure(answer, own.min(afresh));
        };
        self.measure(answer, own)?;
        self.measure(&called_afresh, afresh).map_err(under_reference_top_level)
    }

    fn measure(&self, program: &Program, bound: u64) -> Result<(), Mistake> {
        let found = self.cost.total(program, &self.run(program)?);
        // Blocks are counted whole, so a run that stops in the middle of some has no fair cost.
        if found <= bound || self.sample.behaviour.end.is_err() {
            return Ok(());
        }
        let counted = self.cost.description();
        let mistake = Mistake::new(format!(
            "the behaviour is right, but work is left: it runs {found} {counted}, and {bound} would do"
        ));
        let Some((program, savings)) = self.leftovers(program) else { return Err(mistake) };
        let lines: Vec<&str> = savings.iter().map(|saving| &*saving.text).collect();
        let picture = picture(&program, &savings);
        Err(Mistake { picture, ..mistake.with("left", listing(lines.join("\n"))) })
    }

    /// What the reference can still save in an answer, with the program that the savings refer to.
    fn leftovers(&self, program: &Program) -> Option<(Program, Vec<Saving>)> {
        // The reference may take long on an answer of any size and shape.
        if program.size() > 10 * self.given.size() {
            return None;
        }
        let reachable = without_unreachable_blocks(program.clone());
        let better = (self.reference)(reachable.clone());
        let (before, after) = (self.run(&reachable).ok()?, self.run(&better).ok()?);
        let savings = self.cost.savings((&reachable, &before), (&better, &after));
        (!savings.is_empty()).then_some((reachable, savings))
    }

    fn run(&self, program: &Program) -> Result<Profile, Mistake> {
        let mut profile = Profile::new();
        self.sample.check(self.max_steps, |runtime| {
            let result;
            (result, profile) = evaluate(program, program.main(), runtime);
            result.map(drop)
        })?;
        Ok(profile)
    }

    /// `None` if it has that top level already, so that a second run would show nothing new.
    fn with_given_top_level(&self, program: &Program) -> Option<Program> {
        let main = self.given.main();
        (program.functions[main] != self.given.functions[main]).then(|| {
            let mut program = program.clone();
            program.functions[main] = self.given.functions[main].clone();
            program
        })
    }
}

/// The first function in which work is left, if it is small, with the blocks concerned marked.
fn picture(program: &Program, savings: &[Saving]) -> Option<String> {
    const MAX_PICTURED_SIZE: usize = 60;
    let id = savings.first()?.function;
    let function = Some(&program.functions[id]).filter(|it| it.size() <= MAX_PICTURED_SIZE)?;
    let mut graph = control_flow_graph(program, function);
    for saving in savings.iter().filter(|saving| saving.function == id) {
        graph.nodes[saving.label.index()].is_marked = true;
    }
    graph.svg()
}
