//! From A-normal form to LLVM's IR, with inkwell.
//!
//! A temporary is bound once, so it is an LLVM value as it stands. A cell becomes an `alloca`, and
//! LLVM's own `mem2reg` makes SSA form of those. The care goes where LLVM leaves behaviour undefined
//! and the language does not: dividing, and converting a float to an integer.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::basic_block::BasicBlock;
use inkwell::builder::{Builder, BuilderError};
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::types::{BasicType, BasicTypeEnum, FunctionType};
use inkwell::values::{
    BasicValueEnum, FloatValue, FunctionValue, InstructionOpcode as Opcode, IntValue, PointerValue,
};
use inkwell::{FloatPredicate, IntPredicate};
use phasebook_core::anf::{Atom, Block, Cell, Computation, Function, Program, Temp};
use phasebook_core::front::GenerateLlvm;
use phasebook_core::prim::{
    BinaryOp, DIVISION_BY_ZERO_SYMBOL, Division, FunctionId, Math, Position, Routine, Scalar,
    UnaryOp, Value, function_symbol,
};
use phasebook_core::support::Table;

pub struct Llvm;

impl GenerateLlvm for Llvm {
    fn generate(&self, program: &Program) -> String {
        let context = Context::create();
        let mut generator = Generator {
            context: &context,
            module: context.create_module("program"),
            builder: context.create_builder(),
            functions: Table::new(),
            temps: Table::new(),
            cells: Table::new(),
        };
        // All are declared first, because a call may come before its callee's definition.
        generator.functions = program.functions.map(|function| generator.declare(function));
        for (id, function) in program.functions.iter() {
            generator.define(id, function).expect("the builder is always inside a block");
        }
        generator.module.to_string()
    }
}

type Built<'ctx> = Result<BasicValueEnum<'ctx>, BuilderError>;

struct Generator<'ctx> {
    context: &'ctx Context,
    module: Module<'ctx>,
    builder: Builder<'ctx>,
    functions: Table<FunctionId, FunctionValue<'ctx>>,
    // These two belong to the function being defined.
    temps: Table<Temp, Option<BasicValueEnum<'ctx>>>,
    cells: Table<Cell, (Scalar, PointerValue<'ctx>)>,
}

impl<'ctx> Generator<'ctx> {
    fn declare(&self, function: &Function) -> FunctionValue<'ctx> {
        // LLVM may inline, specialise or drop a function that nothing outside can call.
        let linkage = if function.is_entry { Linkage::External } else { Linkage::Internal };
        let signature = self.signature(function.param_types(), function.result);
        self.module.add_function(&function_symbol(&function.name), signature, Some(linkage))
    }

    fn define(&mut self, id: FunctionId, function: &Function) -> Result<(), BuilderError> {
        let definition = self.functions[id];
        self.builder.position_at_end(self.context.append_basic_block(definition, "entry"));
        self.temps = function.temps.map(|_| None);
        for (&param, value) in function.params.iter().zip(definition.get_param_iter()) {
            self.temps[param] = Some(value);
        }
        // `mem2reg` looks only at the entry block; an `alloca` in a loop would also grow the stack.
        let slot = |&scalar| Ok((scalar, self.builder.build_alloca(self.type_of(scalar), "cell")?));
        self.cells = function.cells.values().map(slot).collect::<Result<_, BuilderError>>()?;
        let result = self.block(&function.body)?;
        self.builder.build_return(Some(&result)).map(drop)
    }

    fn block(&mut self, block: &Block) -> Built<'ctx> {
        for (temp, computation) in &block.bindings {
            self.temps[*temp] = Some(self.computation(computation)?);
        }
        Ok(self.atom(block.result))
    }

    fn computation(&mut self, computation: &Computation) -> Built<'ctx> {
        match *computation {
            Computation::Unary(op, operand) => self.unary(op, operand),
            Computation::Binary(op, left, right) => self.binary(op, left, right),
            Computation::Divide(op, left, right, at) => {
                self.divide(op, self.int(left), self.int(right), at)
            }
            Computation::Load(cell) => {
                let (scalar, slot) = self.cells[cell];
                self.builder.build_load(self.type_of(scalar), slot, "")
            }
            Computation::Store(cell, value) => {
                let ((_, slot), value) = (self.cells[cell], self.atom(value));
                self.builder.build_store(slot, value)?;
                Ok(value)
            }
            Computation::Call(callee, ref args) => self.call(self.functions[callee], args),
            Computation::Routine(routine, ref args) => self.call(self.routine(routine), args),
            Computation::If { condition, ref then, ref otherwise } => self.choose(
                self.holds(self.int(condition))?,
                |this| this.block(then),
                |this| this.block(otherwise),
            ),
            Computation::While { ref test, ref body } => self.repeat(test, body),
        }
    }

    /// Branches to one of two arms, and joins their values with a `phi`.
    fn choose(
        &mut self,
        condition: IntValue<'ctx>,
        then: impl FnOnce(&mut Self) -> Built<'ctx>,
        otherwise: impl FnOnce(&mut Self) -> Built<'ctx>,
    ) -> Built<'ctx> {
        let [then_start, else_start, join] =
            ["then", "else", "join"].map(|name| self.new_block(name));
        self.builder.build_conditional_branch(condition, then_start, else_start)?;

        self.builder.position_at_end(then_start);
        // An arm may branch inside, so the `phi` needs the block where it ends, not where it starts.
        let (then_value, then_end) = (then(self)?, self.current_block());
        self.builder.build_unconditional_branch(join)?;

        self.builder.position_at_end(else_start);
        let (else_value, else_end) = (otherwise(self)?, self.current_block());
        self.builder.build_unconditional_branch(join)?;

        self.builder.position_at_end(join);
        let phi = self.builder.build_phi(then_value.get_type(), "")?;
        phi.add_incoming(&[(&then_value, then_end), (&else_value, else_end)]);
        Ok(phi.as_basic_value())
    }

    fn repeat(&mut self, test: &Block, body: &Block) -> Built<'ctx> {
        let [test_start, body_start, done] =
            ["test", "body", "done"].map(|name| self.new_block(name));
        self.builder.build_unconditional_branch(test_start)?;

        self.builder.position_at_end(test_start);
        let again = self.block(test)?.into_int_value();
        self.builder.build_conditional_branch(self.holds(again)?, body_start, done)?;

        self.builder.position_at_end(body_start);
        self.block(body)?;
        self.builder.build_unconditional_branch(test_start)?;

        self.builder.position_at_end(done);
        Ok(self.constant(Value::Float(0.0)))
    }

    fn unary(&self, op: UnaryOp, operand: Atom) -> Built<'ctx> {
        let builder = &self.builder;
        match op {
            UnaryOp::IntNeg => Ok(builder.build_int_neg(self.int(operand), "")?.into()),
            UnaryOp::FloatNeg => Ok(builder.build_float_neg(self.float(operand), "")?.into()),
            UnaryOp::Not => self.binary(BinaryOp::IntEq, operand, Value::Int(0).into()),
            UnaryOp::FloatToBool => {
                let (x, zero) = (self.float(operand), self.context.f64_type().const_zero());
                self.widen(builder.build_float_compare(FloatPredicate::ONE, x, zero, "")?)
            }
            UnaryOp::IntToFloat => {
                let (n, double) = (self.int(operand), self.context.f64_type());
                Ok(builder.build_signed_int_to_float(n, double, "")?.into())
            }
            // Plain `fptosi` gives poison for NaN and for what does not fit.
            UnaryOp::FloatToInt => {
                let signature = self.signature([Scalar::Float], Scalar::Int);
                self.call(self.import("llvm.fptosi.sat.i64.f64", signature), &[operand])
            }
        }
    }

    fn binary(&self, op: BinaryOp, left: Atom, right: Atom) -> Built<'ctx> {
        use BinaryOp::*;
        let builder = &self.builder;
        let arithmetic =
            |opcode| builder.build_binop(opcode, self.atom(left), self.atom(right), "");
        let compare_ints = |predicate| {
            self.widen(builder.build_int_compare(predicate, self.int(left), self.int(right), "")?)
        };
        let compare_floats = |predicate| {
            let (left, right) = (self.float(left), self.float(right));
            self.widen(builder.build_float_compare(predicate, left, right, "")?)
        };
        match op {
            IntAdd => arithmetic(Opcode::Add),
            IntSub => arithmetic(Opcode::Sub),
            IntMul => arithmetic(Opcode::Mul),
            FloatAdd => arithmetic(Opcode::FAdd),
            FloatSub => arithmetic(Opcode::FSub),
            FloatMul => arithmetic(Opcode::FMul),
            FloatDiv => arithmetic(Opcode::FDiv),
            IntEq => compare_ints(IntPredicate::EQ),
            IntNe => compare_ints(IntPredicate::NE),
            IntLt => compare_ints(IntPredicate::SLT),
            IntLe => compare_ints(IntPredicate::SLE),
            IntGt => compare_ints(IntPredicate::SGT),
            IntGe => compare_ints(IntPredicate::SGE),
            // An ordered predicate is false on NaN, and an unordered one true.
            FloatEq => compare_floats(FloatPredicate::OEQ),
            FloatNe => compare_floats(FloatPredicate::UNE),
            FloatLt => compare_floats(FloatPredicate::ULT),
            FloatLe => compare_floats(FloatPredicate::ULE),
            FloatGt => compare_floats(FloatPredicate::UGT),
            FloatGe => compare_floats(FloatPredicate::UGE),
        }
    }

    /// `sdiv` and `srem` are undefined for a divisor of 0, and for the least integer over -1.
    fn divide(
        &mut self,
        op: Division,
        left: IntValue<'ctx>,
        right: IntValue<'ctx>,
        at: Position,
    ) -> Built<'ctx> {
        self.stop_if_zero(right, at)?;
        let minus_one = self.int(Value::Int(-1).into());
        let is_minus_one =
            self.builder.build_int_compare(IntPredicate::EQ, right, minus_one, "")?;
        let by_minus_one = |this: &mut Self| match op {
            Division::Quotient => Ok(this.builder.build_int_neg(left, "")?.into()),
            Division::Remainder => Ok(this.constant(Value::Int(0))),
        };
        let by_other = |this: &mut Self| match op {
            Division::Quotient => Ok(this.builder.build_int_signed_div(left, right, "")?.into()),
            Division::Remainder => Ok(this.builder.build_int_signed_rem(left, right, "")?.into()),
        };
        self.choose(is_minus_one, by_minus_one, by_other)
    }

    fn stop_if_zero(&self, divisor: IntValue<'ctx>, at: Position) -> Result<(), BuilderError> {
        let [nonzero, zero] = ["nonzero", "zero"].map(|name| self.new_block(name));
        self.builder.build_conditional_branch(self.holds(divisor)?, nonzero, zero)?;

        self.builder.position_at_end(zero);
        let signature =
            self.context.void_type().fn_type(&[self.type_of(Scalar::Int).into()], false);
        let position = self.constant(Value::Int(at.pack()));
        let report = self.import(DIVISION_BY_ZERO_SYMBOL, signature);
        self.builder.build_call(report, &[position.into()], "")?;
        self.builder.build_unreachable()?;

        self.builder.position_at_end(nonzero);
        Ok(())
    }

    /// From LLVM's `i1` to the language's 0 or 1.
    fn widen(&self, bit: IntValue<'ctx>) -> Built<'ctx> {
        Ok(self.builder.build_int_z_extend(bit, self.context.i64_type(), "")?.into())
    }

    /// From the language's condition to LLVM's `i1`.
    fn holds(&self, condition: IntValue<'ctx>) -> Result<IntValue<'ctx>, BuilderError> {
        let zero = condition.get_type().const_zero();
        self.builder.build_int_compare(IntPredicate::NE, condition, zero, "")
    }

    fn call(&self, callee: FunctionValue<'ctx>, args: &[Atom]) -> Built<'ctx> {
        let args: Vec<_> = args.iter().map(|&arg| self.atom(arg).into()).collect();
        Ok(self.builder.build_call(callee, &args, "")?.try_as_basic_value().unwrap_basic())
    }

    fn routine(&self, routine: Routine) -> FunctionValue<'ctx> {
        // These four are exact, so LLVM's folding and instructions agree with the library.
        let symbol = match routine {
            Routine::Math(Math::Sqrt) => "llvm.sqrt.f64",
            Routine::Math(Math::Fabs) => "llvm.fabs.f64",
            Routine::Math(Math::Floor) => "llvm.floor.f64",
            Routine::Math(Math::Ceil) => "llvm.ceil.f64",
            _ => routine.symbol(),
        };
        let declaration =
            self.import(symbol, self.signature(routine.params().iter().copied(), Scalar::Float));
        if routine.is_pure() {
            // `memory(none)`: a call may be shared, hoisted or dropped.
            for name in ["memory", "nounwind", "willreturn"] {
                let attribute =
                    self.context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), 0);
                declaration.add_attribute(AttributeLoc::Function, attribute);
            }
        }
        declaration
    }

    fn import(&self, symbol: &str, signature: FunctionType<'ctx>) -> FunctionValue<'ctx> {
        self.module
            .get_function(symbol)
            .unwrap_or_else(|| self.module.add_function(symbol, signature, None))
    }

    fn atom(&self, atom: Atom) -> BasicValueEnum<'ctx> {
        match atom {
            Atom::Temp(temp) => self.temps[temp].expect("a temporary is bound before it is used"),
            Atom::Const(value) => self.constant(value),
        }
    }

    fn int(&self, atom: Atom) -> IntValue<'ctx> {
        self.atom(atom).into_int_value()
    }

    fn float(&self, atom: Atom) -> FloatValue<'ctx> {
        self.atom(atom).into_float_value()
    }

    fn constant(&self, value: Value) -> BasicValueEnum<'ctx> {
        match value {
            Value::Int(n) => self.context.i64_type().const_int(n as u64, true).into(),
            Value::Float(x) => self.context.f64_type().const_float(x).into(),
        }
    }

    fn type_of(&self, scalar: Scalar) -> BasicTypeEnum<'ctx> {
        match scalar {
            Scalar::Int => self.context.i64_type().into(),
            Scalar::Float => self.context.f64_type().into(),
        }
    }

    fn signature(
        &self,
        params: impl IntoIterator<Item = Scalar>,
        result: Scalar,
    ) -> FunctionType<'ctx> {
        let params: Vec<_> = params.into_iter().map(|param| self.type_of(param).into()).collect();
        self.type_of(result).fn_type(&params, false)
    }

    fn new_block(&self, name: &str) -> BasicBlock<'ctx> {
        let function = self.current_block().get_parent().expect("every block is in a function");
        self.context.append_basic_block(function, name)
    }

    fn current_block(&self) -> BasicBlock<'ctx> {
        self.builder.get_insert_block().expect("the builder is always inside a block")
    }
}
