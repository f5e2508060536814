//! The contract's table, rule for rule: a window slides over the code until nothing changes.

use phasebook_core::machine::Inst::{Binary, J, Jmp, Set};
use phasebook_core::machine::Operand::{Imm, Mem, Reg};
use phasebook_core::machine::*;

pub struct Peephole;

impl ImproveLocally for Peephole {
    fn improve(&self, program: &Program) -> Program {
        program.rewrite(Stage::Final, |function| {
            let (mut code, mut changed) = (function.code.clone(), true);
            while std::mem::take(&mut changed) {
                let mut at = 0;
                while at < code.len() {
                    if let Some((length, replacement)) = rule(&code, at) {
                        code.splice(at..at + length, replacement);
                        changed = true;
                    }
                    at += 1;
                }
            }
            code
        })
    }
}

fn rule(code: &[Inst], at: usize) -> Option<(usize, Vec<Inst>)> {
    let onward = |label| {
        let from = code.iter().skip_while(|&&inst| inst != Inst::Label(label));
        match from.copied().find(Inst::is_executed) {
            Some(Jmp(next)) if next != label => Some(next),
            _ => None,
        }
    };
    Some(match code[at..] {
        [
            store @ Binary(op @ (Op::Mov | Op::Movsd), Mem(m), Reg(r)),
            Binary(same, Reg(s), Mem(n)),
            ..,
        ] if op == same && m == n => (2, vec![store, asm::copy(s, r)]),
        [Binary(Op::Mov | Op::Movsd, Reg(r), Reg(s)), ..] if r == s => (1, vec![]),
        [Binary(Op::Add | Op::Sub, _, Imm(0)) | Binary(Op::Imul, _, Imm(1)), ..] => (1, vec![]),
        [Binary(Op::Imul, r, Imm(n)), ..] if n > 0 && n & (n - 1) == 0 => {
            (1, vec![asm::shl(r, n.ilog2() as i64)])
        }
        [Set(cond, r), ref rest @ ..] => {
            let is_store =
                |inst: &&Inst| matches!(**inst, Binary(Op::Mov, Mem(_), Reg(s)) if s == r);
            let stores = rest.iter().take_while(is_store).count();
            let [test, J(Cond::E, label), ..] = rest[stores..] else { return None };
            let kept = code[at..=at + stores].iter().copied();
            (test == asm::test(r, r))
                .then(|| (stores + 3, kept.chain([J(cond.negated(), label)]).collect()))?
        }
        [J(cond, over), Jmp(far), Inst::Label(here), ..] if over == here => {
            (2, vec![J(cond.negated(), far)])
        }
        [Jmp(label), Inst::Label(here), ..] if label == here => (1, vec![]),
        [Jmp(label), ..] => (1, vec![Jmp(onward(label)?)]),
        [J(cond, label), ..] => (1, vec![J(cond, onward(label)?)]),
        _ => return None,
    })
}
