//! The generator's settings.

/// Which programs to generate. Start from a constant, and change fields with `..`.
#[derive(Clone, Copy)]
pub struct Shape {
    pub functions: usize,
    /// Top-level expressions, beside one call of each function.
    pub statements: usize,
    pub depth: u32,
    pub max_params: usize,
    pub floats: bool,
    /// Without these, or floats, there are no numbers: at least one must be on.
    pub ints: bool,
    /// `bool` and enum variables, parameters and results.
    pub other_types: bool,
    /// `if`, `&&` and `||`.
    pub branches: bool,
    pub loops: bool,
    /// `var` and assignment.
    pub variables: bool,
    /// Output in the middle of expressions.
    pub effects: bool,
    pub recursion: bool,
    pub user_operators: bool,
    /// Divisors that may be zero, and assertions.
    pub traps: bool,
}

impl Shape {
    /// Straight-line arithmetic in one function.
    pub const ARITHMETIC: Shape = Shape {
        functions: 1,
        statements: 1,
        depth: 3,
        max_params: 3,
        floats: true,
        ints: true,
        other_types: false,
        branches: false,
        loops: false,
        variables: false,
        effects: false,
        recursion: false,
        user_operators: false,
        traps: false,
    };

    /// Every feature, in a few lines.
    pub const SMALL: Shape = Shape {
        functions: 2,
        other_types: true,
        branches: true,
        loops: true,
        variables: true,
        effects: true,
        recursion: true,
        user_operators: true,
        traps: true,
        ..Shape::ARITHMETIC
    };

    /// Every feature, with more values than a processor has registers.
    pub const LARGE: Shape =
        Shape { functions: 4, statements: 2, depth: 4, max_params: 12, ..Shape::SMALL };
}
