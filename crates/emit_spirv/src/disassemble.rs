//! A module as text with friendly names, in the syntax that `spirv-as` reads.

use std::fmt::Write;

use relight_hir::{Lane, Scalar};
use rspirv::binary::{Consumer, Disassemble, ParseAction, parse_words};
use rspirv::dr::{self, Instruction, Operand};
use rspirv::grammar::GLSL_STD_450_INSTRUCTION_TABLE;
use rspirv::spirv::Op as S;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fragment::native::STANDARD_SET;

/// The column at which opcodes line up.
const INDENT: usize = 20;

/// A name that is made from other names stops growing here.
const MAX_DERIVED_NAME: usize = 48;

/// The words must be a module that this crate wrote. Only inline SPIR-V can make it fail.
pub fn disassemble(words: &[u32]) -> Result<String, String> {
    let mut module = Listing::default();
    parse_words(words, &mut module).map_err(|error| error.to_string())?;
    let mut names = Names::default();
    for inst in module.instructions.iter().filter(|inst| inst.class.opcode == S::Name) {
        names.give(inst.operands[0].unwrap_id_ref(), inst.operands[1].unwrap_literal_string());
    }
    module.instructions.iter().for_each(|inst| names.learn(inst));

    let (major, minor) = module.version;
    let mut out = format!("; SPIR-V\n; Version: {major}.{minor}\n; Generator: relight\n");
    for inst in &module.instructions {
        if inst.class.opcode == S::Function {
            out.push('\n');
        }
        let result = inst.result_id.map_or(String::new(), |id| format!("%{} =", names.of(id)));
        _ = write!(out, "{result:>INDENT$} Op{}", inst.class.opname);
        inst.result_type.inspect(|&ty| _ = write!(out, " %{}", names.of(ty)));
        inst.operands
            .iter()
            .for_each(|operand| _ = write!(out, " {}", names.operand(inst, operand)));
        out.push('\n');
    }
    Ok(out)
}

/// rspirv's own loader rejects `OpExecutionModeId`.
#[derive(Default)]
struct Listing {
    version: (u8, u8),
    instructions: Vec<Instruction>,
}

impl Consumer for Listing {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, header: dr::ModuleHeader) -> ParseAction {
        self.version = header.version();
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        self.instructions.push(instruction);
        ParseAction::Continue
    }
}

#[derive(Default)]
struct Names {
    names: FxHashMap<u32, String>,
    taken: FxHashSet<String>,
    standard_set: Option<u32>,
    /// The scalar type that an id is, or has.
    scalars: FxHashMap<u32, Scalar>,
}

impl Names {
    fn of(&self, id: u32) -> String {
        self.names.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    fn give(&mut self, id: u32, name: &str) {
        if self.names.contains_key(&id) {
            return;
        }
        let mut name = name.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        while name.is_empty() || !self.taken.insert(name.clone()) {
            name = format!("{name}_{id}");
        }
        self.names.insert(id, name);
    }

    fn learn(&mut self, inst: &Instruction) {
        let Some(id) = inst.result_id else { return };
        let scalar = match (inst.class.opcode, &inst.operands[..]) {
            (S::TypeFloat, [Operand::LiteralBit32(16)]) => Some(Scalar::F16),
            (S::TypeFloat, [Operand::LiteralBit32(64)]) => Some(Scalar::F64),
            (S::TypeFloat, _) => Some(Scalar::F32),
            (S::TypeInt, &[Operand::LiteralBit32(bits), Operand::LiteralBit32(sign)]) => {
                Some(match (bits, sign) {
                    (16, 0) => Scalar::U16,
                    (16, _) => Scalar::I16,
                    (64, 0) => Scalar::U64,
                    (64, _) => Scalar::I64,
                    (_, 0) => Scalar::U32,
                    _ => Scalar::I32,
                })
            }
            _ => inst.result_type.and_then(|ty| self.scalars.get(&ty).copied()),
        };
        self.scalars.extend(scalar.map(|scalar| (id, scalar)));
        let part = |index: usize| self.operand(inst, &inst.operands[index]).replace('%', "");
        let ty = || inst.result_type.map(|ty| self.of(ty)).unwrap_or_default();
        let name = match inst.class.opcode {
            S::TypeFloat | S::TypeInt => scalar.map_or("", Scalar::name).to_owned(),
            S::TypeVector => format!("vec{}_{}", part(1), part(0)),
            S::TypeMatrix => format!("mat{}_{}", part(1), part(0)),
            S::TypeArray => format!("array_{}_{}", part(0), part(1)),
            S::TypeRuntimeArray => format!("array_{}", part(0)),
            S::TypePointer => format!("ptr_{}_{}", part(0), part(1)),
            S::TypeImage => format!("image_{}_{}", part(1), part(0)),
            S::TypeSampledImage => format!("sampled_{}", part(0)),
            S::TypeFunction => format!("fn_{}", part(0)),
            S::TypeVoid | S::TypeBool | S::TypeSampler => {
                inst.class.opname["Type".len()..].to_lowercase()
            }
            S::ConstantTrue | S::ConstantFalse => {
                inst.class.opname["Constant".len()..].to_lowercase()
            }
            S::Constant => format!("{}_{}", ty(), part(0).replace('-', "n")),
            S::ConstantNull => format!("null_{}", ty()),
            S::ExtInstImport if inst.operands[0].unwrap_literal_string() == STANDARD_SET => {
                self.standard_set = Some(id);
                "glsl".to_owned()
            }
            _ => return,
        };
        if name.len() <= MAX_DERIVED_NAME {
            self.give(id, &name);
        }
    }

    fn operand(&self, inst: &Instruction, operand: &Operand) -> String {
        let typed_by = match inst.class.opcode {
            S::Constant | S::SpecConstant => inst.result_type,
            S::Switch => inst.operands[0].id_ref_any(),
            _ => None,
        };
        match (operand, typed_by.and_then(|id| self.scalars.get(&id))) {
            (&Operand::LiteralBit32(bits), Some(&scalar)) => {
                number(Lane::from_bits(bits.into(), scalar), scalar)
            }
            (&Operand::LiteralBit64(bits), Some(&scalar)) => {
                number(Lane::from_bits(bits, scalar), scalar)
            }
            (Operand::LiteralString(text), _) => {
                format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
            }
            (&Operand::LiteralExtInstInteger(number), _) => GLSL_STD_450_INSTRUCTION_TABLE
                .lookup_opcode(number)
                .filter(|_| inst.operands[0].id_ref_any() == self.standard_set)
                .map_or_else(|| number.to_string(), |it| it.opname.to_owned()),
            _ => operand
                .id_ref_any()
                .map_or_else(|| operand.disassemble(), |id| format!("%{}", self.of(id))),
        }
    }
}

/// Decimal where that reads back exactly, and otherwise a hexadecimal float.
fn number(lane: Lane, scalar: Scalar) -> String {
    let value = lane.float();
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match scalar {
        Scalar::F16 if value.is_infinite() => format!("{sign}0x1p+16"),
        Scalar::F32 if value.is_infinite() => format!("{sign}0x1p+128"),
        Scalar::F64 if value.is_infinite() => format!("{sign}0x1p+1024"),
        Scalar::F16 if value.is_nan() => "0x1.8p+16".to_owned(),
        Scalar::F32 if value.is_nan() => "0x1.8p+128".to_owned(),
        Scalar::F64 if value.is_nan() => "0x1.8p+1024".to_owned(),
        Scalar::F32 if (value as f32).is_subnormal() => {
            let (exponent, fraction) =
                ((lane.0 >> 52 & 0x7FF) as i32 - 1023, lane.0 >> 28 & 0xFF_FFFF);
            format!("{sign}0x1.{fraction:06x}p{exponent}")
        }
        _ => lane.display(scalar),
    }
}
