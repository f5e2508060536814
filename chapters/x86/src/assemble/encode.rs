//! Chooses, for each of our instructions, the shortest of the CPU's forms. iced-x86 writes the bits.

use iced_x86::{Code, IcedError, Instruction, MemoryOperand, Register};
use phasebook_core::machine::{Address, Inst, Op, Operand, Reg};
use phasebook_core::prim::Scalar;
use phasebook_core::support::Id;

type Encoded = Result<Instruction, IcedError>;

const VERIFIED: &str = "a verified instruction has an encoding";

pub struct Encoder(iced_x86::Encoder);

impl Encoder {
    pub fn new() -> Encoder {
        Encoder(iced_x86::Encoder::new(64))
    }

    /// The bytes of all but the jumps and padding, and how many belong to each instruction.
    pub fn fixed(&mut self, code: &[Inst]) -> (Vec<u8>, Vec<usize>) {
        self.0.set_buffer(Vec::with_capacity(5 * code.len()));
        let sizes = code.iter().map(|&inst| self.inst(inst)).collect();
        (self.0.take_buffer(), sizes)
    }

    /// Appends a jump to the offset `target` in `bytes`.
    pub fn jump(&mut self, inst: &Inst, is_short: bool, target: usize, bytes: &mut Vec<u8>) {
        let code = match *inst {
            Inst::J(cond, _) => SHORT_JUMPS[cond as usize],
            _ => Code::Jmp_rel8_64,
        };
        let jump = Instruction::with_branch(
            if is_short { code } else { code.as_near_branch() },
            target as u64,
        );
        let offset = bytes.len() as u64;
        self.0.set_buffer(std::mem::take(bytes));
        jump.and_then(|jump| self.0.encode(&jump, offset)).expect("the jump reaches");
        *bytes = self.0.take_buffer();
    }

    fn inst(&mut self, inst: Inst) -> usize {
        self.write(match inst {
            Inst::Binary(op, first, second) => binary(op, first, second),
            Inst::Neg(operand) => with_one(Code::Neg_rm64, operand),
            Inst::Cqo => Ok(Instruction::with(Code::Cqo)),
            Inst::Idiv(divisor) => with_one(Code::Idiv_rm64, divisor),
            Inst::WideMul(factor) => with_one(Code::Imul_rm64, factor),
            Inst::Set(cond, to) => {
                return self.write(Instruction::with1(SETS[cond as usize], low_byte(to)))
                    + self.write(Instruction::with2(
                        Code::Movzx_r32_rm8,
                        low_half(to),
                        low_byte(to),
                    ));
            }
            Inst::Cmov(cond, to, from) => with_two(CMOVS[cond as usize], to.into(), from),
            Inst::Push(from @ Operand::Reg(_)) => with_one(Code::Push_r64, from),
            Inst::Push(Operand::Imm(n)) => Instruction::with1(Code::Pushq_imm32, n as i32),
            Inst::Push(from) => with_one(Code::Push_rm64, from),
            Inst::Pop(to) => with_one(Code::Pop_r64, to.into()),
            // The distance that these give is 0.
            Inst::Call(_) => Instruction::with_branch(Code::Call_rel32_64, 5),
            Inst::TailCall(_) => Instruction::with_branch(Code::Jmp_rel32_64, 5),
            Inst::Ret => Ok(Instruction::with(Code::Retnq)),
            Inst::Label(_) | Inst::Jmp(_) | Inst::J(..) | Inst::Align => return 0,
        })
    }

    fn write(&mut self, instruction: Encoded) -> usize {
        instruction.and_then(|instruction| self.0.encode(&instruction, 0)).expect(VERIFIED)
    }
}

fn binary(op: Op, first: Operand, second: Operand) -> Encoded {
    use Code::*;
    // The forms with a source of 8 bits, of 32 bits, in a register, and anywhere.
    let pick = |[byte, word, from_reg, to_reg]: [Code; 4]| match second {
        Operand::Imm(-128..128) => byte,
        Operand::Imm(_) => word,
        Operand::Reg(_) => from_reg,
        _ => to_reg,
    };
    let code = match (op, first, second) {
        // Writing the low half of a register clears the rest, in fewer bytes.
        (Op::Mov, Operand::Reg(to), Operand::Imm(n)) if let Ok(n) = u32::try_from(n) => {
            return Instruction::with2(Mov_r32_imm32, low_half(to), n);
        }
        (Op::Xor, Operand::Reg(to), _) if first == second => {
            return Instruction::with2(Xor_rm32_r32, low_half(to), low_half(to));
        }
        (Op::Mov, Operand::Reg(to), Operand::Imm(n)) if i32::try_from(n).is_err() => {
            return Instruction::with2(Mov_r64_imm64, register(to), n);
        }
        (Op::Imul, Operand::Reg(to), Operand::Imm(n)) => {
            let code =
                if i8::try_from(n).is_ok() { Imul_r64_rm64_imm8 } else { Imul_r64_rm64_imm32 };
            return Instruction::with3(code, register(to), register(to), n as i32);
        }
        (Op::Floor | Op::Ceil, Operand::Reg(to), _) => {
            let (code, mode) = (Roundsd_xmm_xmmm64_imm8, if op == Op::Floor { 9 } else { 10 });
            return match second {
                Operand::Reg(from) => Instruction::with3(code, register(to), register(from), mode),
                _ => Instruction::with3(code, register(to), memory(second), mode),
            };
        }
        (Op::Test, ..) if second.is_memory() => return with_two(Test_rm64_r64, second, first),
        (Op::Test, _, Operand::Imm(_)) => Test_rm64_imm32,
        (Op::Test, ..) => Test_rm64_r64,
        (Op::Mov, ..) => pick([Mov_rm64_imm32, Mov_rm64_imm32, Mov_rm64_r64, Mov_r64_rm64]),
        (Op::Add, ..) => pick([Add_rm64_imm8, Add_rm64_imm32, Add_rm64_r64, Add_r64_rm64]),
        (Op::Sub, ..) => pick([Sub_rm64_imm8, Sub_rm64_imm32, Sub_rm64_r64, Sub_r64_rm64]),
        (Op::And, ..) => pick([And_rm64_imm8, And_rm64_imm32, And_rm64_r64, And_r64_rm64]),
        (Op::Or, ..) => pick([Or_rm64_imm8, Or_rm64_imm32, Or_rm64_r64, Or_r64_rm64]),
        (Op::Xor, ..) => pick([Xor_rm64_imm8, Xor_rm64_imm32, Xor_rm64_r64, Xor_r64_rm64]),
        (Op::Cmp, ..) => pick([Cmp_rm64_imm8, Cmp_rm64_imm32, Cmp_rm64_r64, Cmp_r64_rm64]),
        (Op::Lea, ..) => Lea_r64_m,
        (Op::Imul, ..) => Imul_r64_rm64,
        (Op::Shl, ..) => Shl_rm64_imm8,
        (Op::Shr, ..) => Shr_rm64_imm8,
        (Op::Sar, ..) => Sar_rm64_imm8,
        (Op::Movsd, Operand::Reg(_), Operand::Reg(_)) => Movapd_xmm_xmmm128,
        (Op::Movsd, Operand::Reg(_), _) => Movsd_xmm_xmmm64,
        (Op::Movsd, ..) => Movsd_xmmm64_xmm,
        (Op::Movq, Operand::Reg(to), _) if to.scalar() == Scalar::Float => Movq_xmm_rm64,
        (Op::Movq, ..) => Movq_rm64_xmm,
        (Op::Addsd, ..) => Addsd_xmm_xmmm64,
        (Op::Subsd, ..) => Subsd_xmm_xmmm64,
        (Op::Mulsd, ..) => Mulsd_xmm_xmmm64,
        (Op::Divsd, ..) => Divsd_xmm_xmmm64,
        (Op::Sqrtsd, ..) => Sqrtsd_xmm_xmmm64,
        (Op::Andpd, ..) => Andpd_xmm_xmmm128,
        (Op::Xorpd, ..) => Xorpd_xmm_xmmm128,
        (Op::Ucomisd, ..) => Ucomisd_xmm_xmmm64,
        (Op::Cvtsi2sd, ..) => Cvtsi2sd_xmm_rm64,
        (Op::Cvttsd2si, ..) => Cvttsd2si_r64_xmmm64,
        (Op::Floor | Op::Ceil, ..) => unreachable!("{VERIFIED}"),
    };
    with_two(code, first, second)
}

/// The distance to a constant or a callee ends its instruction, but for the mode of `roundsd`.
pub fn bytes_after_reference(inst: &Inst) -> usize {
    usize::from(matches!(inst, Inst::Binary(Op::Floor | Op::Ceil, ..)))
}

fn with_one(code: Code, operand: Operand) -> Encoded {
    match operand {
        Operand::Reg(reg) => Instruction::with1(code, register(reg)),
        _ => Instruction::with1(code, memory(operand)),
    }
}

fn with_two(code: Code, first: Operand, second: Operand) -> Encoded {
    match (first, second) {
        (Operand::Reg(a), Operand::Reg(b)) => Instruction::with2(code, register(a), register(b)),
        (Operand::Reg(a), Operand::Imm(n)) => Instruction::with2(code, register(a), n as i32),
        (Operand::Reg(a), _) => Instruction::with2(code, register(a), memory(second)),
        (_, Operand::Reg(b)) => Instruction::with2(code, memory(first), register(b)),
        (_, Operand::Imm(n)) => Instruction::with2(code, memory(first), n as i32),
        _ => unreachable!("{VERIFIED}"),
    }
}

fn memory(operand: Operand) -> MemoryOperand {
    let Operand::Mem(Address { base, index, offset }) = operand else {
        return MemoryOperand::with_base(Register::RIP);
    };
    let (index, scale) =
        index.map_or((Register::None, 1), |(index, scale)| (register(index), scale));
    // A size of 1 leaves it to the encoder whether the offset takes 8 bits or 32.
    let size = u32::from(offset != 0);
    MemoryOperand::with_base_index_scale_displ_size(
        register(base),
        index,
        scale.into(),
        offset.into(),
        size,
    )
}

fn register(reg: Reg) -> Register {
    let first = if reg.scalar() == Scalar::Int { Register::RAX } else { Register::XMM0 };
    first + (reg.index() % 16) as u32
}

fn low_half(reg: Reg) -> Register {
    Register::EAX + reg.index() as u32
}

/// `ah` to `bh` come between `bl` and `spl`.
fn low_byte(reg: Reg) -> Register {
    match reg.index() as u32 {
        number @ 0..4 => Register::AL + number,
        number => Register::SPL + (number - 4),
    }
}

/// `jmp [rip + 2]`, two bytes of `int3`, and the address that it jumps to.
pub fn stub(address: u64) -> impl Iterator<Item = u8> {
    [0xff, 0x25, 2, 0, 0, 0, 0xcc, 0xcc].into_iter().chain(address.to_le_bytes())
}

/// The longest of the recommended no-ops that fits in `room` bytes.
pub fn no_op(room: usize) -> &'static [u8] {
    match room {
        1 => &[0x90],
        2 => &[0x66, 0x90],
        3 => &[0x0f, 0x1f, 0],
        4 => &[0x0f, 0x1f, 0x40, 0],
        5 => &[0x0f, 0x1f, 0x44, 0, 0],
        6 => &[0x66, 0x0f, 0x1f, 0x44, 0, 0],
        7 => &[0x0f, 0x1f, 0x80, 0, 0, 0, 0],
        8 => &[0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
        _ => &[0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
    }
}

// In the order of `Cond`.
#[rustfmt::skip]
const SHORT_JUMPS: [Code; 16] = { use Code::*; [
    Jo_rel8_64, Jno_rel8_64, Jb_rel8_64, Jae_rel8_64, Je_rel8_64, Jne_rel8_64, Jbe_rel8_64, Ja_rel8_64,
    Js_rel8_64, Jns_rel8_64, Jp_rel8_64, Jnp_rel8_64, Jl_rel8_64, Jge_rel8_64, Jle_rel8_64, Jg_rel8_64,
] };
#[rustfmt::skip]
const SETS: [Code; 16] = { use Code::*; [
    Seto_rm8, Setno_rm8, Setb_rm8, Setae_rm8, Sete_rm8, Setne_rm8, Setbe_rm8, Seta_rm8,
    Sets_rm8, Setns_rm8, Setp_rm8, Setnp_rm8, Setl_rm8, Setge_rm8, Setle_rm8, Setg_rm8,
] };
#[rustfmt::skip]
const CMOVS: [Code; 16] = { use Code::*; [
    Cmovo_r64_rm64, Cmovno_r64_rm64, Cmovb_r64_rm64, Cmovae_r64_rm64,
    Cmove_r64_rm64, Cmovne_r64_rm64, Cmovbe_r64_rm64, Cmova_r64_rm64,
    Cmovs_r64_rm64, Cmovns_r64_rm64, Cmovp_r64_rm64, Cmovnp_r64_rm64,
    Cmovl_r64_rm64, Cmovge_r64_rm64, Cmovle_r64_rm64, Cmovg_r64_rm64,
] };
