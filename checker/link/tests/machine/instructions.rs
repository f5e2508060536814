//! Random instructions in every form that the verifier allows, many of which our own compiler never
//! makes. The emulator, our assembler and GNU `as` must agree on them, with the CPU as the judge.

use fastrand::Rng;
use phasebook_core::machine::convention::CALLEE_SAVED;
use phasebook_core::machine::reg::*;
use phasebook_core::machine::{
    Address, Callee, Cond, Function, Inst, Label, Op, Operand, Program, Stage, asm::*,
};
use phasebook_core::prim::{Kind, Routine, Scalar};
use phasebook_core::support::Id;
use phasebook_pipeline::machine::assemble;

use crate::executables::{assert_prints, run_linked, through_gnu_as};
use crate::on_cpu;

const INTS: [i64; 12] =
    [0, 1, -1, 5, 63, 127, 128, -129, 0x7fff_ffff, 0x8000_0000, i64::MAX, i64::MIN];
const FLOATS: [f64; 10] =
    [0.0, -0.0, 1.5, -2.5, 1e300, 9.3e18, -9.3e18, 1e-320, f64::INFINITY, f64::NAN];
const SLOTS: i32 = 21;

#[test]
fn the_emulator_and_both_assemblers_agree_with_the_cpu() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..3 {
        let program = program(&mut rng);
        assert_eq!(program.verify(), Ok(()));
        assert_eq!(program.to_string().parse().as_ref(), Ok(&program));
        let emulated = program.run(&[], u64::MAX).unwrap().behaviour;
        assert_eq!(emulated.end, Ok(()));
        assert!(on_cpu(&program, &[]) == emulated);
        assert_prints(run_linked(&through_gnu_as(&program), &program, &[], false), &emulated);
        assert_prints(
            run_linked(&assemble(&program).object_file(), &program, &[], false),
            &emulated,
        );
    }
}

/// The CPU cannot judge these, since most point nowhere.
#[test]
fn every_form_of_address_has_the_bytes_that_gnu_as_gives_it() {
    let regs = || (0..16).map(Reg::new);
    let scaled = regs().filter(|&reg| reg != RSP).flat_map(|reg| [1, 2, 4, 8].map(|by| (reg, by)));
    let mut code = Vec::new();
    for index in scaled.map(Some).chain([None]) {
        for (base, to) in regs().zip(regs().rev()) {
            let offsets = [0, 127, 128, -128, -129, i32::MIN];
            code.extend(offsets.map(|offset| lea(to, Address { base, index, offset })));
        }
    }
    code.push(Inst::Ret);
    let program = with_main(code);
    let ours = assemble(&program);
    let ours = &ours.bytes()[ours.span(program.main())];
    assert!(through_gnu_as(&program).windows(ours.len()).any(|theirs| theirs == ours));
}

fn program(rng: &mut Rng) -> Program {
    let mut code = Vec::from_iter(CALLEE_SAVED.map(|reg| Inst::Push(reg.into())));
    code.push(sub(RSP, i64::from(8 * SLOTS)));
    (0..4_000).for_each(|number| trial(rng, Label(number), &mut code));
    code.push(add(RSP, i64::from(8 * SLOTS)));
    code.extend(CALLEE_SAVED.into_iter().rev().map(Inst::Pop));
    code.push(Inst::Ret);
    with_main(code)
}

fn with_main(code: Vec<Inst>) -> Program {
    let main = Function {
        name: "main".into(),
        is_entry: true,
        params: vec![],
        result: Scalar::Float,
        code,
    };
    Program { stage: Stage::Final, functions: vec![main].into() }
}

/// Sets up an instruction's inputs, runs it, and prints one of its results.
fn trial(rng: &mut Rng, label: Label, code: &mut Vec<Inst>) {
    let inst = std::iter::repeat_with(|| instruction(rng)).find(Inst::is_encodable).unwrap();
    let effects = inst.effects();
    let is_float =
        |operand: Operand| operand.reg().is_some_and(|reg| reg.scalar() == Scalar::Float);
    if let Some(slot @ Operand::Mem(_)) = effects.loads {
        let holds_float =
            inst.operands().any(is_float) || matches!(inst, Inst::Binary(Op::Cvttsd2si, ..));
        code.extend([mov(RAX, if holds_float { float(rng) } else { int(rng) }), mov(slot, RAX)]);
    }
    code.extend([mov(RAX, int(rng)), mov(RCX, int(rng)), cmp(RAX, RCX)]);
    for reg in effects.reads.filter(|&reg| reg != RSP) {
        code.push(copy(reg, if is_float(reg.into()) { float(rng) } else { int(rng) }));
    }
    match inst {
        Inst::Idiv(divisor) => {
            code.extend([mov(divisor, if rng.bool() { 7 } else { -3 }), Inst::Cqo, inst])
        }
        Inst::Push(_) => code.extend([inst, Inst::Pop(RDI)]),
        _ => code.push(inst),
    }

    let spoils_flags = matches!(
        inst,
        Inst::Binary(Op::Imul | Op::Shl | Op::Shr | Op::Sar, ..) | Inst::Idiv(_) | Inst::WideMul(_)
    );
    let results =
        effects.writes.map(|reg| if reg == RSP { RDI } else { reg }.into()).chain(effects.stores);
    let mut kind = Kind::Int;
    match rng.choice(Vec::from_iter(results)).filter(|_| spoils_flags || rng.u8(..3) > 0) {
        // Which NaN arithmetic gives is not specified, so floats are printed as floats.
        Some(result) if is_float(result) => {
            kind = Kind::Float;
            code.push(movsd(XMM0, result));
        }
        Some(result) => code.push(mov(RDI, result)),
        None => {
            code.extend([mov(RDI, 1), Inst::J(cond(rng), label), mov(RDI, 0)]);
            code.extend(vec![
                mov(RAX, i64::MAX);
                if rng.u8(..4) == 0 { rng.usize(10..15) } else { 0 }
            ]);
            code.extend((rng.u8(..4) == 0).then_some(Inst::Align));
            code.push(Inst::Label(label));
        }
    }
    code.push(Inst::Call(Callee::Routine(Routine::Put(kind))));
}

fn instruction(rng: &mut Rng) -> Inst {
    match (rng.u8(..60), operand(rng)) {
        (0, only) => Inst::Neg(only),
        (1, divisor) if ![RAX, RDX].map(Operand::Reg).contains(&divisor) => Inst::Idiv(divisor),
        (2, factor) => Inst::WideMul(factor),
        (3, from) => Inst::Push(from),
        (4, _) => Inst::Set(cond(rng), reg(rng)),
        (5, from) => Inst::Cmov(cond(rng), reg(rng), from),
        (6, _) => {
            let index = rng.bool().then(|| (reg(rng), 1 << rng.u8(..4)));
            lea(
                reg(rng),
                Address { base: reg(rng), index, offset: INTS[rng.usize(..INTS.len())] as i32 },
            )
        }
        (_, first) => {
            let ops = Op::ALL.iter().filter(|&&op| op != Op::Lea);
            Inst::Binary(*rng.choice(Vec::from_iter(ops)).unwrap(), first, operand(rng))
        }
    }
}

fn operand(rng: &mut Rng) -> Operand {
    match rng.u8(..7) {
        0 => int(rng),
        1 => float(rng),
        2 => at(RSP, 8 * rng.i32(0..SLOTS)),
        _ => reg(rng).into(),
    }
}

fn reg(rng: &mut Rng) -> Reg {
    Some(Reg::new(rng.usize(..Reg::PHYSICAL_COUNT))).filter(|&reg| reg != RSP).unwrap_or(RAX)
}

fn cond(rng: &mut Rng) -> Cond {
    Cond::ALL[rng.usize(..Cond::ALL.len())]
}

fn int(rng: &mut Rng) -> Operand {
    INTS[rng.usize(..INTS.len())].into()
}

fn float(rng: &mut Rng) -> Operand {
    FLOATS[rng.usize(..FLOATS.len())].into()
}
