//! Drawings of SSA form.

use phasebook_core::middle::ssa::{ENTRY, Exit, Function, Program};
use phasebook_core::support::Id;

use crate::graph::{Direction, Graph, Shape};

/// One function of a verified program. A node's index is its block's label.
///
/// ```
/// use phasebook_core::middle::ssa::Program;
/// use phasebook_draw::middle::control_flow_graph;
///
/// let program: Program = "pub fn @top.level() -> int { b0: branch 1, b1, b2  b1: return 1  b2: return 2 }".parse()?;
/// let graph = control_flow_graph(&program, &program.functions[program.main()]);
/// assert_eq!(graph.nodes[2].label, "b2:\n  return 2");
/// assert_eq!((graph.edges[1].to, &*graph.edges[1].label), (2, "no"));
/// # Ok::<(), phasebook_core::text::ReadError>(())
/// ```
pub fn control_flow_graph(program: &Program, function: &Function) -> Graph {
    let mut graph = Graph::new(Direction::Down);
    for (label, block) in function.blocks.iter() {
        let text = program.block_text(function, label);
        let heading = if label == ENTRY { function.heading() + "\n" } else { String::new() };
        graph.node(heading + text.trim_end(), Shape::Box);
        let captions = if let Exit::Branch { .. } = block.exit { ["yes", "no"] } else { [""; 2] };
        for (edge, caption) in block.exit.edges().zip(captions) {
            graph.edge(label.index(), edge.target.index(), caption);
        }
    }
    graph
}
