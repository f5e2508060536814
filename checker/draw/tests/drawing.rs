use phasebook_draw::graph::{Direction, Graph, MAX_DRAWN_PARTS, Shape};
use phasebook_draw::latex;
use phasebook_draw::table::Table;
use phasebook_draw::theory::forest;

const HOSTILE: &str = "<b>&\"|\\ $x_1%\u{1b}";

#[test]
fn cells_stay_text() {
    let table = Table::new(["h"]).with_rows([[HOSTILE]]);
    assert!(table.html().contains("<td>&lt;b&gt;&amp;&quot;|\\ $x_1%\u{fffd}</td>"));
    assert!(table.markdown().contains(r#"| \<b>\&"\|\\ \$x\_1%"#));
    assert!(table.latex().contains(r#"$<$b$>$\&\texttt{"}$|$\textbackslash{} \$x\_1\%"#));
    assert!(!table.text().contains('\u{1b}'));
}

#[test]
fn labels_stay_text() {
    let mut graph = Graph::new(Direction::Right);
    let node = graph.node(HOSTILE, Shape::Box);
    graph.edge(node, node, HOSTILE);
    let svg = graph.svg().unwrap();
    assert_eq!(svg.matches("&lt;b&gt;&amp;&quot;").count(), 2);
    assert!(!svg.contains("<b>") && !svg.contains("id="));
    assert!(graph.dot().contains(r#"label="<b>&amp;\"|\\ $x_1%"#));
}

#[test]
fn any_small_graph_is_laid_out_the_same_each_time() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..150 {
        let mut graph = Graph::new([Direction::Right, Direction::Down][round % 2]);
        let nodes = round % 10;
        for node in 0..nodes {
            graph.node(node, Shape::Circle);
        }
        for _ in 0..rng.usize(..=3 * nodes) {
            graph.edge(rng.usize(..nodes), rng.usize(..nodes), ["", "a"][rng.usize(..2)]);
        }
        let svg = graph.svg().unwrap();
        assert_eq!(svg.matches("<circle").count(), nodes);
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{}", graph.dot());
        assert_eq!(graph.svg().unwrap(), svg);
    }
}

#[test]
fn a_tree_keeps_its_children_in_order() {
    let graph = forest(vec![String::new()], |path| {
        let children = if path.len() < 3 && !path.ends_with('b') { "abc" } else { "" };
        (format!("n{path}"), children.chars().map(|child| format!("{path}{child}")).collect())
    });
    let svg = graph.svg().unwrap();
    let x = |node: usize| {
        let before = &svg[..svg.find(&format!(">{}<", graph.nodes[node].label)).unwrap()];
        before.rsplit_once("x=\"").unwrap().1.split('"').next().unwrap().parse::<f64>().unwrap()
    };
    for (index, left) in graph.edges.iter().enumerate() {
        let mut later = graph.edges[index + 1..].iter().filter(|edge| edge.from == left.from);
        assert!(later.all(|right| x(left.to) < x(right.to)));
    }
}

#[test]
fn a_huge_graph_is_only_written_as_dot() {
    let mut graph = Graph::new(Direction::Down);
    for node in 0..=MAX_DRAWN_PARTS {
        graph.node(node, Shape::Plain);
    }
    assert_eq!(graph.svg(), None);
    assert!(graph.dot().contains(&format!("n{MAX_DRAWN_PARTS} ")));
}

#[test]
fn latex_has_only_what_pdflatex_can_set() {
    assert_eq!(latex::text("α ≤ b!`"), r"$\alpha$ $\leq$ b!{}`");
    assert_eq!(latex::paragraph("Use `a_b`."), "\\noindent Use \\texttt{a\\symbol{95}b}.\n");
    assert!(latex::code(r"A -> \{ λ").contains(r"A\ -{}>{}\ \symbol{92}\symbol{123}\ $\lambda$"));
}

#[test]
fn a_latex_table_is_cut_into_pages_and_wrapped() {
    let long = Table::new(["head"]).with_rows((0..30).map(|_| ["a\nb\nc"])).latex();
    assert_eq!((long.matches("head").count(), long.matches(r"a\\b\\c").count()), (3, 30));
    let wide =
        |words: usize| Table::new(["a", "b"]).with_rows([["1", &"word ".repeat(words)]]).latex();
    assert!(wide(10).contains("{|l|l|}") && wide(40).contains(r"{|l|p{0.90\linewidth}|}"));
}
