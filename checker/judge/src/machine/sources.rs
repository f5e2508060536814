//! Generators of programs that press on one part of a back end.

use fastrand::Rng;

/// A function with more arguments than registers, which passes them on in another order.
pub fn many_arguments(rng: &mut Rng) -> String {
    let (ints, floats) = (rng.usize(4..=10), rng.usize(6..=12));
    let mut types = [vec!["int"; ints.max(15 - floats)], vec!["float"; floats]].concat();
    rng.shuffle(&mut types);
    let all = || types.iter().enumerate();
    let params = list(all().map(|(n, kind)| format!("p{n}: {kind}")), ", ");
    let prints = list(all().map(|(n, _)| format!("putd(p{n})")), " : ");
    let others =
        all().map(|(_, kind)| rng.choice(Vec::from_iter(all().filter(|(_, it)| *it == kind))));
    let passed = list(others.flatten().map(|(n, _)| format!("p{n}")), ", ");
    let args = list(all().map(|(n, _)| 100 * n + rng.usize(..100)), ", ");
    format!(
        "def show({params}) {prints}\ndef pass({params}) show({passed}) : {prints}\npass({args})\n"
    )
}

/// More values are live than there are registers, through operations of every kind.
pub fn many_values(rng: &mut Rng) -> String {
    let (kind, count) = (if rng.bool() { "int" } else { "float" }, rng.usize(20..=26));
    let forms: &[&str] = match kind {
        "int" => &[
            "A + B",
            "A - B * C",
            "A + B * 4",
            "A * 3 - B",
            "-A",
            "A / 7 + B % 10",
            "A % (B % 5 + 9)",
            "int(A < B) + C",
            "if A < B then C else A",
            "id(A) - B",
            "int(float(A % 100) / 2) + B",
        ],
        _ => &[
            "A + B",
            "A - B * 0.5",
            "A * A / (B * B + 1)",
            "-A",
            "fabs(A) - B",
            "sqrt(fabs(A)) + C",
            "floor(A / 3)",
            "(A == B) + C",
            "if A < B then C else A",
            "id(A) - B",
            "float(int(A)) - C",
        ],
    };
    let values = list((0..count).map(|n| format!("v{n} = x * {} - {n}", rng.u8(2..40))), ",\n  ");
    // Each form is taken in turn, so that a few cases are sure to show them all.
    let statement = |n: usize| {
        let [to, a, b, c] = [(); 4].map(|()| format!("v{}", rng.usize(..count)));
        let form = forms[n % forms.len()];
        format!("({to} = {})", form.replace('A', &a).replace('B', &b).replace('C', &c))
    };
    let body = list((0..count).map(statement), " :\n  ");
    let body = if rng.bool() { format!("(for i: int = 0, i < 1 in\n  {body})") } else { body };
    let prints = list((0..count).map(|n| format!("putd(v{n})")), " :\n  ");
    format!(
        "def id(x: {kind}) -> {kind} x\ndef f(x: {kind}) var\n  {values} in\n  {body} :\n  {prints}\nf({})\n",
        rng.u8(2..9)
    )
}

/// A loop that updates a few values often, while `cold` others wait for its end. The text names
/// those more often, so only by weighing the loop does one see which matter.
pub fn hot_loop(rng: &mut Rng, cold: usize) -> String {
    let (kind, hot) = (if rng.bool() { "int" } else { "float" }, rng.usize(3..=5));
    let variables = (0..cold)
        .map(|n| format!("c{n} = x + {n}"))
        .chain((0..hot).map(|n| format!("h{n} = x - {n}")));
    let variables = list(variables, ", ");
    let mut order = Vec::from_iter(0..hot);
    rng.shuffle(&mut order);
    let updates = order.iter().map(|&n| match rng.u8(..3) {
        0 => format!("(if i < {} then h{n} = h{n} - 3 else h{n})", rng.u8(20..80)),
        1 => format!("(h{n} = h{n} - {} - i)", rng.u8(1..9)),
        _ => format!("(h{n} = h{n} - h{})", (n + 1) % hot),
    });
    let updates = list(updates, " : ");
    let powers = (0..cold).map(|n| list([n; 12].iter().map(|n| format!("c{n}")), " * "));
    let sum = list((0..hot).map(|n| format!("h{n}")).chain(powers), "\n  + ");
    format!(
        "def f(x: {kind}) -> {kind} var {variables} in\n  (for i: {kind} = 0, i < 200 in {updates}) :\n  {sum}\nf({})\n",
        rng.u8(1..9)
    )
}

/// A loop of branches whose arms update different values, so that most of its work is copying.
pub fn many_joins(rng: &mut Rng) -> String {
    let mut names = ['a', 'b', 'c', 'd', 'e', 'g'];
    let (params, sum) = (list(names.iter(), " "), list(names.iter(), " + "));
    let branch = |_| {
        rng.shuffle(&mut names);
        let [then, otherwise] = [&names[..3], &names[3..]]
            .map(|arm| list(arm.iter().map(|name| format!("{name} = {name} + 1")), " : "));
        format!("(if i < {} then {then} else {otherwise})", rng.u8(5..25))
    };
    let body = list((0..4).map(branch), " :\n  ");
    format!("def f({params}) (for i = 0, i < 30 in\n  {body}) :\n  {sum}\nf(1, 2, 3, 4, 5, 6)\n")
}

/// A sum of products that do not depend on one another.
pub fn chains(rng: &mut Rng, kind: &str) -> String {
    let chain = |rng: &mut Rng| {
        let operator = if kind == "float" && rng.u8(..4) == 0 { " / " } else { " * " };
        list((0..rng.u8(6..=9)).map(|_| rng.char('a'..='d')), operator)
    };
    let body = list((0..rng.u8(2..=3)).map(|_| chain(rng)), " - ");
    format!("def f(a: {kind}, b: {kind}, c: {kind}, d: {kind}) -> {kind} {body}\nf(2, 3, 5, 7)\n")
}

/// Quick work, and then a slow chain that should be started first.
pub fn long_chain_last(rng: &mut Rng) -> String {
    let quick = list((0..rng.u8(24..=32)).map(|_| rng.char('m'..='n')), " + ");
    let slow = list((0..rng.u8(4..=5)).map(|_| rng.char('a'..='b')), " / ");
    format!("def f(m: int, n: int, a, b) float({quick}) + {slow}\nf(1, 2, 4, 8)\n")
}

/// Comparisons whose results are values, amid arithmetic that also sets the flags.
pub fn comparisons(rng: &mut Rng) -> String {
    let terms = [
        "int(a < b)",
        "int(x / y < x)",
        "int(x == y)",
        "int(a * b > b)",
        "a * b * a",
        "b * b * b * b",
        "a - b",
    ];
    let body =
        list((0..rng.u8(5..=8)).map(|_| format!("({})", terms[rng.usize(..terms.len())])), " - ");
    format!("def f(a: int, b: int, x, y) -> int {body}\nf(2, 3, 1, 1); f(3, -2, 1, 2)\n")
}

/// Integer arithmetic with constants, of which some can go or become shifts, and some cannot.
pub fn constant_arithmetic(rng: &mut Rng) -> String {
    let steps =
        ["+ 0", "- 0", "* 1", "* 2", "* 16", "* 1024", "* 3", "* 12", "* -2", "+ 1", "- 2", "% 64"];
    let count = rng.u8(4..=8);
    let body = (0..count).fold("a".into(), |body: String, _| {
        format!("({body} {})", steps[rng.usize(..steps.len())])
    });
    format!("def f(a: int) -> int {body}\nf({}); f(-{})\n", rng.u8(1..), rng.u8(1..))
}

/// Branches within branches, whose ends meet, in a loop that tries every way through them.
pub fn nested_branches(rng: &mut Rng) -> String {
    fn tree(rng: &mut Rng, low: u8, high: u8) -> String {
        if high - low < 2 || rng.u8(..6) == 0 {
            return format!("putd({low})");
        }
        let middle = rng.u8(low + 1..high);
        format!(
            "(if i < {middle} then {} else {})",
            tree(rng, low, middle),
            tree(rng, middle, high)
        )
    }
    format!("def f(i: int) while (i = i + 1) < 9 in {}\nf(-1)\n", tree(rng, 0, 9))
}

fn list<T: ToString>(items: impl Iterator<Item = T>, separator: &str) -> String {
    Vec::from_iter(items.map(|item| item.to_string())).join(separator)
}
