//! The rules that the verifier and the emulator enforce: assembly in, a complaint out.

use phasebook_core::machine::Program;

/// What the top level prints, or what is wrong with it.
fn outcome(code: &str) -> String {
    let seventh =
        "ks.seventh:  # (int, int, int, int, int, int, int) -> int | mov rax, [rsp + 8] | ret";
    let callee = if code.contains("ks.seventh") { seventh } else { "" };
    let dump = format!("{callee} | ks.top.level:  # pub () -> float | {code}").replace('|', "\n");
    let program: Program = dump.parse().unwrap();
    match program.verify().map(|()| program.run(&[], 10_000_000)) {
        Err(malformed) => malformed.0,
        Ok(Err(violation)) => violation.message,
        Ok(Ok(run)) => run.behaviour.to_string(),
    }
}

#[track_caller]
fn check(code: &str, expected: &str) {
    let found = outcome(code);
    assert!(found.contains(expected), "{code}\ngave: {found}");
}

const PRINT: &str = "push rax | call rt_put_int | pop rax | ret";

#[test]
fn only_mov_takes_a_large_immediate() {
    check(&format!("mov rdi, 5000000000 | add rdi, -2147483648 | {PRINT}"), "2852516352\n");
    check("add rax, 5000000000 | ret", "`add rax, 5000000000`: only `mov`");
    check("add rax, 2147483648 | ret", "more than 32 bits");
    check("mov [rsp - 8], 5000000000 | ret", "more than 32 bits");
}

#[test]
fn the_verifier_refuses_what_the_cpu_lacks() {
    check("mov [rsp - 8], [rsp - 16] | ret", "two operands in memory");
    check("addsd xmm0, rax | ret", "no such instruction");
    check("idiv 3 | ret", "no such instruction");
    check("shl rax, 64 | ret", "no such instruction");
    check("lea rax, [rax + rcx*3] | ret", "times 1, 2, 4 or 8");
    check("mov rax, %i0 | ret", "final code has no virtual registers");
    check("mov rax, spill[0] | ret", "final code has no slots");
    check("# stage: allocated | push rax | ret", "leaves rsp alone");
    check("# stage: allocated | mov rax, incoming[0] | ret", "no argument arrives there");
    check("jmp ks.seventh", "only to one with the same type of result");
    check("jmp .L1", "the label is not defined");
    check(".L1: | .L1: | ret", "defined twice");
    check("jmp .L1 | ret | .L1:", "can run past its last instruction");
    check("", "can run past its last instruction");
}

#[test]
fn slots_below_rsp_are_lost_at_the_first_call() {
    let store = "push rax | mov [rsp - 16], 7 | mov rdi, [rsp - 16] | call rt_put_int";
    check(&format!("{store} | pop rax | ret"), "7\n");
    check(&format!("{store} | mov rdi, [rsp - 16] | call rt_put_int | pop rax | ret"), "needs rdi");
    check("mov [rsp - 136], 7 | ret", "more than 128 bytes below rsp");
}

#[test]
fn a_function_keeps_to_its_frame() {
    check("push rax | jmp ks.top.level", "8 bytes below the return address");
    check("mov [rsp], 7 | ret", "touches the return address");
    check("mov rax, [rsp + 8] | ret", "above the function's frame");
    check("mov [rsp - 12], 7 | ret", "not a multiple of 8");
    check("movsd xmm0, 0.0 | push rax | ret", "8 bytes below the return address");
}

#[test]
fn the_stack_is_aligned_at_calls() {
    check(
        "mov rdi, 1 | call rt_put_int | ret",
        "`call rt_put_int` needs rsp to be a multiple of 16",
    );
}

#[test]
fn a_seventh_integer_goes_on_the_stack() {
    let six = "mov rdi, 1 | mov rsi, 2 | mov rdx, 3 | mov rcx, 4 | mov r8, 5 | mov r9, 6";
    check(&format!("{six} | push 70 | call ks.seventh | pop rcx | mov rdi, rax | {PRINT}"), "70\n");
    check(&format!("{six} | sub rsp, 8 | call ks.seventh | ret"), "needs qword ptr [rsp]");
}

#[test]
fn registers_are_saved_by_whom_the_convention_says() {
    let around_call = |reg| {
        format!(
            "push {reg} | mov {reg}, 1 | mov rdi, 0 | call rt_put_int | mov rdi, {reg} | call rt_put_int | pop {reg} | ret"
        )
    };
    check(&around_call("rbx"), "0\n1\n");
    check(&around_call("r10"), "needs rdi, but its value did not survive a call");
    check("movsd xmm0, 0.0 | mov r12, 1 | ret", "leaves r12 changed");
    check("add rbx, 1 | ret", "is the caller's rbx");
    check("ret", "`ret` needs xmm0");
}

#[test]
fn idiv_faults_where_the_cpu_does() {
    let divide = |a: i64, b: i64| {
        format!("mov rax, {a} | mov rcx, {b} | cqo | idiv rcx | mov rdi, rax | {PRINT}")
    };
    check(&divide(-7, 2), "-3\n");
    check(&divide(i64::MIN, -1), "does not fit in 64 bits");
    check(&divide(1, 0), "is not defined");
    check("mov rax, 1 | idiv rax | ret", "needs rdx");
}

#[test]
fn nan_compares_as_equal_and_below_with_parity() {
    for (cond, holds) in [("p", "1\n"), ("e", "1\n"), ("b", "1\n"), ("a", "0\n"), ("l", "0\n")] {
        check(&format!("movsd xmm0, NaN | ucomisd xmm0, 1.0 | set{cond} rdi | {PRINT}"), holds);
    }
}

#[test]
fn flags_do_not_outlast_what_spoils_them() {
    check("mov rax, 1 | cmp rax, 1 | imul rax, 3 | sete rax | ret", "reads the flags");
}

#[test]
fn runaways_end() {
    check(".L0: | jmp .L0", "too many steps");
    check("push rax | call ks.top.level | ret", "stack overflow");
    check("sub rsp, 2000000000 | push rax | ret", "stack overflow");
    check(
        "sub rsp, 8 | .L0: | sub rsp, 30000000 | push 1 | add rsp, 30000008 | movsd xmm0, 0.0 | call rt_sin | jmp .L0",
        "too many steps",
    );
}
