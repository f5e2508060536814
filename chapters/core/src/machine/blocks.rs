//! The control-flow graph that a list of instructions implies.

use std::ops::Range;

use super::{Function, Inst, Label, Program, Reg};
use crate::support::flow::{Cfg, Graph, Liveness};
use crate::support::{Id, Table, define_id};

define_id! {
    /// A basic block. They are numbered in the order of the code.
    Block, "b"
}

/// A function's basic blocks. Each starts with at most one label, and has its jumps at its end.
/// Nothing leads to the first, which is empty if the code starts with a label.
pub struct Blocks {
    spans: Table<Block, Range<usize>>,
    pub cfg: Cfg<Block>,
}

impl Blocks {
    /// Every label that the code jumps to must be in it.
    pub fn new(code: &[Inst]) -> Blocks {
        let mut spans = Table::new();
        let mut start = 0;
        for (index, inst) in code.iter().enumerate() {
            let follows_exit = code[..index].last().is_some_and(|before| match before {
                Inst::J(..) => inst.target().is_none(),
                _ => !before.falls_through(),
            });
            if follows_exit || matches!(inst, Inst::Label(_)) {
                spans.push(start..index);
                start = index;
            }
        }
        spans.push(start..code.len());
        let firsts = spans.values().map(|span: &Range<usize>| code[span.clone()].first());
        let labels = Labels::among(firsts.enumerate().filter_map(|(id, inst)| Some((id, inst?))));
        let cfg = Cfg::new(&Jumps { code, spans: &spans, labels });
        Blocks { spans, cfg }
    }

    /// Every block, in the order of the code.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + use<> {
        self.spans.ids()
    }

    /// The indices of the block's instructions.
    #[inline]
    pub fn span(&self, block: Block) -> Range<usize> {
        self.spans[block].clone()
    }

    /// The registers, physical and virtual, that are live at the start and end of each block.
    pub fn liveness(&self, program: &Program, function: &Function) -> Liveness<Block, Reg> {
        Liveness::new(&self.cfg, function.reg_bound(), |block, accesses| {
            for inst in &function.code[self.span(block)] {
                let effects = program.effects(function, inst);
                effects.reads.for_each(|reg| accesses.read(reg));
                effects.writes.for_each(|reg| accesses.write(reg));
            }
        })
    }
}

struct Jumps<'a> {
    code: &'a [Inst],
    spans: &'a Table<Block, Range<usize>>,
    /// Gives the number of a label's block.
    labels: Labels,
}

impl Graph for Jumps<'_> {
    type Node = Block;

    fn node_count(&self) -> usize {
        self.spans.len()
    }

    fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        let code = &self.code[self.spans[block].clone()];
        let targets = code.iter().rev().map_while(Inst::target);
        let targets = targets.map(|label| self.labels.find(label).expect("the label is defined"));
        let goes_on = code.last().is_none_or(Inst::falls_through);
        let next = Some(block.index() + 1).filter(|&next| goes_on && next < self.spans.len());
        next.into_iter().chain(targets).map(Block::new)
    }
}

/// Where each label stands in some code.
pub struct Labels(Vec<(Label, usize)>);

impl Labels {
    pub fn new(code: &[Inst]) -> Labels {
        Labels::among(code.iter().enumerate())
    }

    /// The index of the label's first definition.
    #[inline]
    pub fn find(&self, label: Label) -> Option<usize> {
        let &(found, index) = self.0.get(self.0.partition_point(|&(other, _)| other < label))?;
        (found == label).then_some(index)
    }

    fn among<'a>(insts: impl Iterator<Item = (usize, &'a Inst)>) -> Labels {
        let mut labels = Vec::from_iter(insts.filter_map(|(index, inst)| match *inst {
            Inst::Label(label) => Some((label, index)),
            _ => None,
        }));
        labels.sort_unstable();
        Labels(labels)
    }
}
