//! The assembler: from final code to bytes, for memory or for an object file.
//!
//! A jump is 2 bytes if its target is near and 5 or 6 if not, and each jump's size moves the targets
//! of others. So all start short, and those that cannot reach grow, until none does.

mod encode;
mod format;
mod object_file;

use std::collections::BTreeMap;
use std::ops::Range;

use phasebook_core::machine::{Callee, Inst, Labels, Operand, Program, Stage};
use phasebook_core::prim::{DIVISION_BY_ZERO_SYMBOL, FunctionId, function_symbol};
use phasebook_core::support::Table;

const FUNCTION_ALIGNMENT: usize = 16;
const LOOP_ALIGNMENT: usize = 32;
const SHORT_JUMP_BYTES: usize = 2;

/// Machine code that lacks only the addresses of the run-time library. It runs at any address that
/// is a multiple of 32.
pub struct Assembled {
    /// The functions, and then their constants.
    bytes: Vec<u8>,
    functions: Table<FunctionId, Symbol>,
    /// For each run-time symbol, where the 32-bit distances to it go.
    imports: BTreeMap<&'static str, Vec<usize>>,
}

struct Symbol {
    name: String,
    is_global: bool,
    span: Range<usize>,
}

/// Assembles verified final code.
pub fn assemble(program: &Program) -> Assembled {
    assert_eq!(program.stage, Stage::Final, "only final code can be assembled");
    let mut assembler = Assembler::default();
    let functions = program.functions.map(|function| Symbol {
        name: function_symbol(&function.name),
        is_global: function.is_entry,
        span: assembler.function(&function.code),
    });

    let Assembler { mut bytes, references } = assembler;
    bytes.resize(bytes.len().next_multiple_of(FUNCTION_ALIGNMENT), 0);
    let (mut constants, mut imports) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for Reference { field, end, to } in references {
        let target = match to {
            Target::Call(Callee::Function(id)) => functions[id].span.start,
            Target::Constant(bits) => *constants.entry(bits).or_insert_with(|| {
                bytes.extend(bits.to_le_bytes());
                bytes.len() - 8
            }),
            Target::Call(Callee::Routine(routine)) => {
                imports.entry(routine.symbol()).or_default().push(field);
                continue;
            }
            Target::Call(Callee::DivisionByZero) => {
                imports.entry(DIVISION_BY_ZERO_SYMBOL).or_default().push(field);
                continue;
            }
        };
        patch(&mut bytes, field, end, target);
    }
    Assembled { bytes, functions, imports }
}

impl Assembled {
    /// The code and its constants, with the distances to run-time symbols left as 0.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Where a function lies in the [bytes](Self::bytes), and in an [image](Self::image).
    pub fn span(&self, function: FunctionId) -> Range<usize> {
        self.functions[function].span.clone()
    }

    /// Bytes that are ready to run in the process whose run-time symbols have these addresses. Those
    /// may be further away than a call can reach, so each call goes by a stub that jumps there.
    pub fn image(&self, address_of: impl Fn(&str) -> usize) -> Vec<u8> {
        let mut image = self.bytes.clone();
        for (symbol, fields) in &self.imports {
            let stub = image.len();
            image.extend(encode::stub(address_of(symbol) as u64));
            fields.iter().for_each(|&field| patch(&mut image, field, field + 4, stub));
        }
        image
    }
}

/// Fills in the distance to `target` from the `end` of an instruction.
fn patch(bytes: &mut [u8], field: usize, end: usize, target: usize) {
    bytes[field..field + 4].copy_from_slice(&distance(end, target).to_le_bytes());
}

fn distance(from: usize, to: usize) -> i32 {
    i32::try_from(to as i64 - from as i64).expect("the code is below 2 GiB")
}

#[derive(Default)]
struct Assembler {
    bytes: Vec<u8>,
    references: Vec<Reference>,
}

/// A 32-bit field, in an instruction that ends at `end`, which is filled in last.
struct Reference {
    field: usize,
    end: usize,
    to: Target,
}

enum Target {
    Call(Callee),
    Constant(u64),
}

impl Assembler {
    fn function(&mut self, code: &[Inst]) -> Range<usize> {
        self.pad_to(self.bytes.len().next_multiple_of(FUNCTION_ALIGNMENT));
        // Only jumps and padding depend on where they are, so the rest is encoded once, up front.
        let (fixed, mut sizes) = encode::fixed(code);
        let labels = Labels::new(code);
        let target = |inst: &Inst| labels.find(inst.target()?);
        let jumps = Vec::from_iter(
            code.iter().enumerate().filter_map(|(at, inst)| Some((at, target(inst)?))),
        );
        let offsets = relax(code, &jumps, &mut sizes, self.bytes.len());

        let (mut fixed, mut jumps) = (fixed.as_slice(), jumps.iter());
        for (index, inst) in code.iter().enumerate() {
            match inst {
                Inst::Align => self.pad_to(offsets[index + 1]),
                Inst::Jmp(_) | Inst::J(..) => {
                    let (_, target) = jumps.next().expect("every jump is listed");
                    let is_short = sizes[index] == SHORT_JUMP_BYTES;
                    let distance = distance(offsets[index + 1], offsets[*target]);
                    encode::jump(inst, is_short, distance, &mut self.bytes);
                }
                _ => {
                    self.bytes.extend(fixed.split_off(..sizes[index]).expect("it was encoded"));
                    self.note_reference(inst);
                }
            }
        }
        offsets[0]..self.bytes.len()
    }

    fn note_reference(&mut self, inst: &Inst) {
        let to = match *inst {
            _ if let Some(callee) = inst.callee() => Target::Call(callee),
            Inst::Binary(_, _, Operand::Const(bits)) | Inst::Push(Operand::Const(bits)) => {
                Target::Constant(bits)
            }
            _ => return,
        };
        let end = self.bytes.len();
        self.references.push(Reference {
            field: end - encode::bytes_after_reference(inst) - 4,
            end,
            to,
        });
    }

    fn pad_to(&mut self, offset: usize) {
        while self.bytes.len() < offset {
            self.bytes.extend(encode::no_op(offset - self.bytes.len()));
        }
    }
}

/// Settles the size of each jump, given as its index and its target's. Returns the offset of each
/// instruction and of the end.
fn relax(code: &[Inst], jumps: &[(usize, usize)], sizes: &mut [usize], start: usize) -> Vec<usize> {
    jumps.iter().for_each(|&(jump, _)| sizes[jump] = SHORT_JUMP_BYTES);
    let mut offsets = vec![start; code.len() + 1];
    loop {
        for (index, inst) in code.iter().enumerate() {
            offsets[index + 1] = match inst {
                Inst::Align => offsets[index].next_multiple_of(LOOP_ALIGNMENT),
                _ => offsets[index] + sizes[index],
            };
        }
        let mut grew = false;
        for &(jump, target) in jumps {
            let reaches = i8::try_from(distance(offsets[jump + 1], offsets[target])).is_ok();
            if sizes[jump] == SHORT_JUMP_BYTES && !reaches {
                sizes[jump] = if code[jump].falls_through() { 6 } else { 5 };
                grew = true;
            }
        }
        if !grew {
            return offsets;
        }
    }
}
