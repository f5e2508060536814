//! Text, code, tables and drawings for a LaTeX page. Only a drawing needs a package.

use crate::escape;
use crate::table::Table;

/// About how many characters fit across a page of the `article` class.
const PAGE_WIDTH: usize = 72;
/// A `tabular` cannot break across pages, so a table with more lines than this is cut into several.
const PAGE_LINES: usize = 40;
/// A column of up to this many characters is never wrapped.
const NARROW: usize = 22;

/// Letters and signs that grammars use, and that pdfLaTeX has only in mathematics.
const MATHEMATICS: &str = r"
    α\alpha β\beta γ\gamma δ\delta ϵ\epsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu ν\nu
    ξ\xi π\pi ρ\rho σ\sigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta Θ\Theta
    Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega ≤\leq ≥\geq ≠\neq ≡\equiv ∧\wedge ∨\vee ¬\neg
    ∩\cap ∈\in ∀\forall ∃\exists ⊥\bot ⊤\top ⊢\vdash ⊣\dashv ⊕\oplus ⊗\otimes ∘\circ ∗\ast ⋅\cdot
    ↔\leftrightarrow ⇔\Leftrightarrow ⟨\langle ⟩\rangle −-";

/// Running text. Outside Latin, Greek and common signs, a character needs XeLaTeX or LuaLaTeX.
pub fn text(text: &str) -> String {
    let mut latex = String::new();
    for character in escape::latex(text).chars() {
        match mathematics(character) {
            Some(command) => latex += &format!("${command}$"),
            // These would join their neighbours in a ligature, as `¡` or `„`.
            None if character == '`' || (character == ',' && latex.ends_with(',')) => {
                latex.extend(['{', '}', character]);
            }
            None => latex.push(character),
        }
    }
    latex
}

fn mathematics(character: char) -> Option<&'static str> {
    if character.is_ascii() {
        return None;
    }
    MATHEMATICS.split_whitespace().find_map(|entry| entry.strip_prefix(character))
}

/// A paragraph, with what is between backquotes as code.
pub fn paragraph(words: &str) -> String {
    let is_paired = words.matches('`').count().is_multiple_of(2);
    let mut latex = String::from(r"\noindent ");
    for (index, part) in words.split(|c| is_paired && c == '`').enumerate() {
        latex += &if index % 2 == 0 { text(part) } else { format!(r"\texttt{{{}}}", typed(part)) };
    }
    latex + "\n"
}

/// Lines that keep their layout, and show each character as it is typed.
pub fn code(lines: &str) -> String {
    let lines = Vec::from_iter(lines.lines().map(|line| format!(r"\mbox{{}}{}", typed(line))));
    format!("\\begin{{flushleft}}\\ttfamily\n{}\n\\end{{flushleft}}\n", lines.join("\\\\\n"))
}

/// A typewriter font has all of ASCII in its usual places.
fn typed(line: &str) -> String {
    let spell = |character: char| match character {
        ' ' => r"\ ".into(),
        '<' | '>' | ',' => format!("{character}{{}}"),
        '\\' | '{' | '}' | '^' | '~' | '_' | '|' | '"' => {
            format!(r"\symbol{{{}}}", character as u8)
        }
        _ => text(character.encode_utf8(&mut [0; 4])),
    };
    line.chars().map(spell).collect()
}

/// Shrinks a box that is wider or taller than the page, if `graphicx` or `tikz` is loaded.
pub fn fitted(content: &str) -> String {
    format!(
        r"\begingroup\sbox0{{%
{}}}%
\ifdefined\resizebox
\ifdim\wd0>\linewidth\sbox0{{\resizebox{{\linewidth}}{{!}}{{\usebox0}}}}\fi
\ifdim\dimexpr\ht0+\dp0>0.92\textheight\sbox0{{\resizebox*{{!}}{{0.92\textheight}}{{\usebox0}}}}\fi
\fi\par\medskip\noindent\usebox0\par\medskip\endgroup
",
        content.trim_end()
    )
}

/// One `tabular` for each page, each under the header. `is_right` tells the columns of numbers.
pub(crate) fn table(table: &Table, is_right: impl Fn(usize) -> bool) -> String {
    let wraps = wrapped_widths(table);
    let column = |(at, wrap): (usize, &Option<usize>)| match wrap {
        Some(width) => format!(r"p{{{:.2}\linewidth}}|", *width as f64 / PAGE_WIDTH as f64),
        None => if is_right(at) { "r|" } else { "l|" }.to_owned(),
    };
    let columns = String::from_iter(wraps.iter().enumerate().map(column));
    let row = |cells: &[String]| {
        let cells = cells.iter().zip(&wraps).map(|(lines, wrap)| cell(lines, wrap.is_some()));
        Vec::from_iter(cells).join(" & ") + " \\\\ \\hline\n"
    };
    let mut pages = vec![String::new()];
    let mut lines = 0;
    for cells in &table.rows {
        let height = cells.iter().zip(&wraps).map(|(cell, &wrap)| height(cell, wrap)).max();
        let height = height.unwrap_or(1).max(1);
        if lines > 0 && lines + height > PAGE_LINES {
            pages.push(String::new());
            lines = 0;
        }
        lines += height;
        *pages.last_mut().expect("there is a page") += &row(cells);
    }
    let header = row(&table.header);
    let tabular =
        |rows| format!("\\begin{{tabular}}{{|{columns}}} \\hline\n{header}{rows}\\end{{tabular}}");
    pages.into_iter().map(|rows| fitted(&tabular(rows))).collect()
}

/// In a table that is too wide, the wide columns share what the narrow ones leave.
fn wrapped_widths(table: &Table) -> Vec<Option<usize>> {
    let width = |column: usize| {
        let cells = table.rows.iter().chain([&table.header]).flat_map(|row| row[column].lines());
        cells.map(|line| line.chars().count()).max().unwrap_or(0)
    };
    let widths = Vec::from_iter((0..table.header.len()).map(width));
    // The space between columns is as wide as three characters.
    let room = PAGE_WIDTH.saturating_sub(3 * widths.len());
    let (wide, narrow): (Vec<usize>, Vec<usize>) =
        widths.iter().partition(|&&width| width > NARROW);
    let (wanted, left) = (wide.iter().sum::<usize>(), room.saturating_sub(narrow.iter().sum()));
    let share = |width: usize| (width * left / wanted).max(NARROW / 2);
    widths.iter().map(|&width| (width > NARROW && wanted > left).then(|| share(width))).collect()
}

fn height(cell: &str, wrap: Option<usize>) -> usize {
    cell.lines().map(|line| wrap.map_or(1, |width| line.chars().count().div_ceil(width))).sum()
}

fn cell(lines: &str, is_wrapped: bool) -> String {
    let line = |line: &str| {
        let words = line.trim_start_matches(' ');
        "~".repeat(line.len() - words.len()) + &text(words)
    };
    let lines = Vec::from_iter(lines.lines().map(line));
    match &lines[..] {
        // `\raggedright` would also change the `\\` that ends the row.
        _ if is_wrapped => format!(r"\rightskip=0pt plus 1fil\relax {}", lines.join(r"\par ")),
        [] | [_] => lines.concat(),
        _ => format!(r"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{}\end{{tabular}}", lines.join(r"\\")),
    }
}
