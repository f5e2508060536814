//! The passes and the fast compiler on random graphs. A student's phase may make any of these,
//! though no source program does: cycles with two ways in, empty cycles, swapped arguments.

use fastrand::Rng;
use phasebook_core::middle::ssa::*;
use phasebook_core::prim::{BinaryOp, Division, Kind, Position, Routine, Scalar, UnaryOp, Value};
use phasebook_core::recorder::{Behaviour, record};
use phasebook_core::runtime::Trap;
use phasebook_core::support::Table;
use phasebook_core::support::flow::{Cfg, Dominators};
use phasebook_opt::{Pass, evaluate};
use phasebook_vm::{Executable, compile};

#[test]
fn any_graph_keeps_its_behaviour() {
    let all: Vec<Pass> = Pass::all().collect();
    let mut compared = 0;
    for seed in 0..4_000 {
        let mut rng = Rng::with_seed(seed);
        let mut program = random_program(&mut rng);
        assert_eq!(program.verify(), Ok(()), "{program}");
        let expected = behaviour(&program, 2_000);
        let ends = !matches!(expected.end, Err(Trap::OutOfSteps));
        let chosen: Vec<Pass> = (0..rng.usize(..8)).map(|_| all[rng.usize(..all.len())]).collect();
        for &pass in if seed % 4 == 0 { Pass::DEFAULT_ORDER } else { &chosen } {
            let before = program.clone();
            program = pass.run(program);
            assert_eq!(program.verify(), Ok(()), "{pass} on\n{before}");
            assert!(!ends || behaviour(&program, 100_000) == expected, "{pass} on\n{before}");
        }
        let bytecode = compile(&program);
        let executable = Executable::load(&bytecode).unwrap();
        assert_eq!(bytecode.verify_initialised(), Ok(()), "{program}{bytecode}");
        if ends {
            let (found, _) =
                record(&[], 100_000, |runtime| executable.run(program.main(), runtime).map(drop));
            assert_eq!(found, expected, "{program}{bytecode}");
            compared += 1;
        }
    }
    assert!(compared > 1_500, "only {compared} programs ended");
}

fn behaviour(program: &Program, max_steps: u64) -> Behaviour {
    record(&[], max_steps, |runtime| evaluate(program, program.main(), runtime).0.map(drop)).0
}

fn random_program(rng: &mut Rng) -> Program {
    let dump = format!(
        "fn @f(v0: int, v1: int) -> int {{ b0: return 0 }}
         pub fn @top.level() -> float {{
           b0: v0: int = call @f({}, {})  v1: float = put_int(v0)  return v1
         }}",
        rng.i64(-2..5),
        rng.i64(-2..5)
    );
    let mut program: Program = dump.parse().unwrap();
    let function = program.functions.values_mut().next().unwrap();
    add_blocks(function, rng);
    fill_blocks(function, rng);
    program
}

fn add_blocks(function: &mut Function, rng: &mut Rng) {
    for _ in 0..rng.usize(1..9) {
        let params = (0..rng.usize(..4)).map(|_| function.vars.push(Scalar::Int)).collect();
        function.blocks.push(Block::new(params));
    }
    let count = function.blocks.next_id().0;
    for label in (0..count - 1).map(Label) {
        let then = Label(rng.u32(label.0 + 1..count)).into();
        let otherwise = Label(rng.u32(1..count)).into();
        function.blocks[label].exit = match rng.u8(..8) {
            0 => Exit::Jump(otherwise),
            1 | 2 => Exit::Jump(then),
            _ => Exit::Branch { condition: Value::Int(0).into(), then, otherwise },
        };
    }
    function.remove_unreachable_blocks();
}

fn fill_blocks(function: &mut Function, rng: &mut Rng) {
    let dominators = Dominators::new(&Cfg::new(function));
    let arities = function.blocks.map(|block| block.params.len());
    let mut visible: Table<Label, Vec<Var>> = function.blocks.map(|_| Vec::new());
    for &label in dominators.preorder() {
        let block = &mut function.blocks[label];
        let mut scope = dominators.parent(label).map_or(Vec::new(), |up| visible[up].clone());
        scope.extend(&block.params);
        for _ in 0..rng.usize(..5) {
            let operation = random_operation(&scope, rng);
            let is_output = matches!(operation, Operation::Routine(..));
            let var = function.vars.push(if is_output { Scalar::Float } else { Scalar::Int });
            scope.extend((!is_output).then_some(var));
            block.instructions.push((var, operation));
        }
        if let Exit::Branch { condition: own, .. } | Exit::Return(own) = &mut block.exit {
            *own = random_operand(&scope, rng);
        }
        for edge in block.exit.edges_mut() {
            edge.args = (0..arities[edge.target]).map(|_| random_operand(&scope, rng)).collect();
        }
        visible[label] = scope;
    }
}

fn random_operation(scope: &[Var], rng: &mut Rng) -> Operation {
    use BinaryOp::*;
    let [a, b] = [(); 2].map(|()| random_operand(scope, rng));
    let at = Position { line: rng.u32(1..99), column: 1 };
    match rng.u8(..16) {
        0 => Operation::Copy(a),
        1 => Operation::Unary([UnaryOp::Not, UnaryOp::IntNeg][rng.usize(..2)], a),
        2 => Operation::Divide(Division::ALL[rng.usize(..2)], a, b, at),
        3..7 => Operation::Routine(Routine::Put(Kind::Int), vec![a]),
        7..12 => Operation::Binary([IntAdd, IntAdd, IntSub, IntMul][rng.usize(..4)], a, b),
        _ => Operation::Binary([IntEq, IntNe, IntLt, IntLe, IntGt, IntGe][rng.usize(..6)], a, b),
    }
}

/// Mostly a recent variable.
fn random_operand(scope: &[Var], rng: &mut Rng) -> Operand {
    match rng.u8(..4) {
        0 => Value::Int(rng.i64(-1..4)).into(),
        1 => scope[rng.usize(..scope.len())].into(),
        _ => scope[rng.usize(scope.len().saturating_sub(3)..scope.len())].into(),
    }
}
