//! Turns a function's last call of itself into a jump to its start.
//!
//! The call need not be quite last. In `n * f(n - 1)` what is left to do is to multiply, and
//! integer products may be regrouped, so the loop gathers the factors in an accumulator and each
//! `return` multiplies by it. Sums work alike. Floats round, so they get no accumulator.

use phasebook_core::middle::ssa::{Block, ENTRY, Exit, Function, Label, Operand, Operation, Var};
use phasebook_core::prim::{BinaryOp, FunctionId, Scalar, Value};
use phasebook_core::support::Table;

pub fn eliminate_tail_calls(id: FunctionId, function: &mut Function) {
    if !function.callees().any(|callee| callee == id) {
        return;
    }
    let uses = function.use_counts();
    let mut calls = function.blocks.map(|block| tail_call(id, block, &uses));
    // One accumulator serves one operator, so calls that wait for the other stay calls.
    let operator = calls.values().find_map(|call| call.as_ref()?.pending);
    for call in calls.values_mut() {
        call.take_if(|call| call.pending.is_some() && call.pending != operator);
    }
    if calls.values().all(Option::is_none) {
        return;
    }

    let header = function.blocks.next_id();
    let accumulator = operator.map(|op| (op, function.vars.push(Scalar::Int)));
    for (label, call) in calls.iter() {
        let block = &mut function.blocks[label];
        match (call, accumulator, &block.exit) {
            (Some(call), ..) => {
                jump_back(block, call.index, header, accumulator.map(|(_, var)| var))
            }
            (None, Some((op, gathered)), &Exit::Return(value)) => {
                let total = function.vars.push(Scalar::Int);
                block.instructions.push((total, Operation::Binary(op, gathered.into(), value)));
                block.exit = Exit::Return(total.into());
            }
            _ => {}
        }
    }
    move_entry_to_header(function, accumulator);
}

struct TailCall {
    /// Its place among the block's instructions.
    index: usize,
    /// What is still applied to its result.
    pending: Option<BinaryOp>,
}

/// The block's last effect, if that is a call of `id` whose result it goes on to return.
fn tail_call(id: FunctionId, block: &Block, uses: &Table<Var, u32>) -> Option<TailCall> {
    let index = block.instructions.iter().rposition(|(_, operation)| !operation.is_pure())?;
    let (mut result, Operation::Call(callee, _)) = block.instructions[index] else { return None };
    let mut pending = None;
    for (var, operation) in &block.instructions[index + 1..] {
        if operation.operands().any(|operand| operand == result.into()) {
            let op = match *operation {
                Operation::Binary(op @ (BinaryOp::IntAdd | BinaryOp::IntMul), ..) => op,
                Operation::Binary(BinaryOp::IntSub, left, _) if left == result.into() => {
                    BinaryOp::IntAdd
                }
                _ => return None,
            };
            if uses[result] > 1 || *pending.get_or_insert(op) != op {
                return None;
            }
            result = *var;
        }
    }
    let is_returned = block.exit == Exit::Return(result.into());
    (callee == id && is_returned).then_some(TailCall { index, pending })
}

/// With the accumulator in the call's place, what the block returned is the next accumulator.
fn jump_back(block: &mut Block, index: usize, header: Label, accumulator: Option<Var>) {
    let (result, call) = block.instructions.remove(index);
    let mut args: Vec<Operand> = call.operands().collect();
    if let Some(accumulator) = accumulator {
        args.extend(block.exit.own_operand());
        block.instructions.insert(index, (result, Operation::Copy(accumulator.into())));
    }
    block.exit = Exit::jump(header, args);
}

/// No edge may lead to the entry, so its code moves to a new last block.
fn move_entry_to_header(function: &mut Function, accumulator: Option<(BinaryOp, Var)>) {
    let types: Vec<Scalar> = function.param_types().collect();
    let params: Vec<Var> = types.into_iter().map(|scalar| function.vars.push(scalar)).collect();
    let mut args: Vec<Operand> = params.iter().map(|&param| param.into()).collect();
    let mut header = std::mem::replace(&mut function.blocks[ENTRY], Block::new(params));
    if let Some((op, var)) = accumulator {
        header.params.push(var);
        args.push(Value::Int(if op == BinaryOp::IntMul { 1 } else { 0 }).into());
    }
    function.blocks[ENTRY].exit = Exit::jump(function.blocks.push(header), args);
}
