//! The reader of what the printer writes. Directives and `qword ptr` may be left out, a label may
//! be just `.L3`, and a constant just `1.5`.

use std::collections::HashMap;
use std::str::FromStr;

use super::{Address, Callee, Function, Inst, Label, Op, Operand, Program, Slot, Stage};
use crate::prim::{DIVISION_BY_ZERO_SYMBOL, FunctionId, function_symbol};
use crate::text::ReadError;

impl FromStr for Program {
    type Err = ReadError;

    fn from_str(dump: &str) -> Result<Program, ReadError> {
        let prefix = function_symbol("");
        let headers = dump.lines().filter_map(|line| line.trim().strip_prefix(&prefix));
        let names = headers.filter_map(|header| Some(function_symbol(header.split_once(':')?.0)));
        let ids = names.zip((0..).map(FunctionId)).collect();

        let (mut stage, mut functions) = (Stage::Final, Vec::new());
        for (line, text) in (1..).zip(dump.lines().map(str::trim)) {
            let expected = |what| ReadError { line, message: format!("`{text}` is not {what}") };
            let code = text.split('#').next().unwrap_or_default().trim();
            if let Some(word) = text.strip_prefix("# stage:") {
                stage = word.trim().parse().map_err(|()| expected("a stage"))?;
            } else if let Some(rest) = text.strip_prefix(&prefix) {
                let example = "a header like `ks.f:  # (int, float) -> int`";
                functions.push(header(rest).ok_or_else(|| expected(example))?);
            } else if !is_ignored(code) {
                let inst = instruction(code, &ids).ok_or_else(|| expected("an instruction"))?;
                functions.last_mut().ok_or_else(|| expected("in a function"))?.code.push(inst);
            }
        }
        Ok(Program { stage, functions: functions.into() })
    }
}

fn is_ignored(code: &str) -> bool {
    let starts = [".intel_syntax", ".text", ".globl", ".p2align", ".section", ".Lfloat", ".Lbits"];
    code.is_empty() || starts.iter().any(|start| code.starts_with(start))
}

// header := name ":" "#" "pub"? "(" types ")" "->" type
fn header(text: &str) -> Option<Function> {
    let (name, rest) = text.split_once(':')?;
    let (before, rest) = rest.split_once('(')?;
    let (params, result) = rest.split_once(") ->")?;
    let params = params.split_terminator(',').map(|word| word.trim().parse().ok());
    Some(Function {
        name: name.into(),
        is_entry: before.trim().ends_with("pub"),
        params: params.collect::<Option<_>>()?,
        result: result.trim().parse().ok()?,
        code: Vec::new(),
    })
}

fn instruction(text: &str, ids: &HashMap<String, FunctionId>) -> Option<Inst> {
    if let Some(name) = text.strip_suffix(':') {
        return label(name).map(Inst::Label);
    }
    let (mnemonic, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let words: Vec<&str> = rest.split_terminator(',').map(str::trim).collect();
    let cond = |prefix| mnemonic.strip_prefix(prefix)?.parse().ok();
    let binary = |op, first, second| Some(Inst::Binary(op, operand(first)?, operand(second)?));
    Some(match (mnemonic, words.as_slice()) {
        ("cqo", []) => Inst::Cqo,
        ("ret", []) => Inst::Ret,
        (".balign", [_]) => Inst::Align,
        ("neg", [only]) => Inst::Neg(operand(only)?),
        ("idiv", [only]) => Inst::Idiv(operand(only)?),
        ("imul", [only]) => Inst::WideMul(operand(only)?),
        ("push", [only]) => Inst::Push(operand(only)?),
        ("pop", [only]) => Inst::Pop(only.parse().ok()?),
        ("jmp", [symbol]) if let Some(&id) = ids.get(*symbol) => Inst::TailCall(id),
        ("jmp", [target]) => Inst::Jmp(label(target)?),
        ("call", [symbol]) => Inst::Call(callee(symbol, ids)?),
        ("movapd", [to, from]) => binary(Op::Movsd, to, from)?,
        ("roundsd", [to, from, "9"]) => binary(Op::Floor, to, from)?,
        ("roundsd", [to, from, "10"]) => binary(Op::Ceil, to, from)?,
        (_, [target]) if let Some(cond) = cond("j") => Inst::J(cond, label(target)?),
        // In `setl al; movzx rax, al` the register is the last word before the comma.
        (_, [first, ..]) if let Some(cond) = cond("set") => {
            Inst::Set(cond, first.rsplit(' ').next()?.parse().ok()?)
        }
        (_, [to, from]) if let Some(cond) = cond("cmov") => {
            Inst::Cmov(cond, to.parse().ok()?, operand(from)?)
        }
        (_, [first, second]) => binary(mnemonic.parse().ok()?, first, second)?,
        _ => return None,
    })
}

fn label(text: &str) -> Option<Label> {
    text.strip_prefix(".L")?.rsplit('_').next()?.parse().ok().map(Label)
}

fn callee(symbol: &str, ids: &HashMap<String, FunctionId>) -> Option<Callee> {
    match symbol.strip_prefix("rt_") {
        _ if symbol == DIVISION_BY_ZERO_SYMBOL => Some(Callee::DivisionByZero),
        Some(name) => name.parse().ok().map(Callee::Routine),
        None => ids.get(symbol).copied().map(Callee::Function),
    }
}

fn operand(text: &str) -> Option<Operand> {
    let Some((kind, inside)) = text.strip_suffix(']').and_then(|text| text.split_once('[')) else {
        let value = || text.parse::<crate::prim::Value>().map(Operand::from);
        return text.parse().map(Operand::Reg).or_else(|()| value()).ok();
    };
    let inside = inside.replace(' ', "");
    Some(match kind.trim() {
        "spill" => Slot::Spill(inside.parse().ok()?).into(),
        "incoming" => Slot::Incoming(inside.parse().ok()?).into(),
        "outgoing" => Slot::Outgoing(inside.parse().ok()?).into(),
        "" | "qword ptr" => match inside.split_once('_') {
            Some(("rip+.Lfloat", x)) => x.replace('m', "-").parse::<f64>().ok()?.into(),
            Some(("rip+.Lbits", bits)) => Operand::Const(u64::from_str_radix(bits, 16).ok()?),
            _ => address(&inside)?.into(),
        },
        _ => return None,
    })
}

// address := base ("+" index ("*" scale)?)? (("+" | "-") offset)?
fn address(text: &str) -> Option<Address> {
    let text = text.replace('-', "+-");
    let mut terms = text.split('+').peekable();
    let base = terms.next()?.parse().ok()?;
    let index = match terms.next_if(|term| term.parse::<i32>().is_err()) {
        Some(term) => {
            let (index, scale) = term.split_once('*').unwrap_or((term, "1"));
            Some((index.parse().ok()?, scale.parse().ok()?))
        }
        None => None,
    };
    let offset = terms.next().map_or(Ok(0), str::parse).ok()?;
    terms.next().is_none().then_some(Address { base, index, offset })
}
