//! Instructions that the source gives by their numbers.

use relight_hir::{Code, Decl, Type};
use relight_lower::ir::ValueId;
use rspirv::spirv::{Capability, Op as S, Scope};
use smol_str::SmolStr;

use super::{Emitter, Need};

pub(crate) const STANDARD_SET: SmolStr = SmolStr::new_inline("GLSL.std.450");

impl Emitter<'_> {
    pub(super) fn native(&mut self, callee: Decl, value: ValueId, args: &[ValueId]) {
        let Some(instruction) = callee.function(self.db).instruction.as_deref() else { return };
        for &number in &instruction.requires.capabilities {
            match Capability::from_u32(number) {
                Some(capability) => self.require(capability),
                None => {
                    self.out.failure =
                        Some((Code::Unsupported, "needs a capability that is not known"))
                }
            }
        }
        for extension in &instruction.requires.extensions {
            self.need(Need::Extension(extension.clone()));
        }
        let ty = self.f[value].ty;
        let opcode = if instruction.set.is_some() { S::ExtInst as u32 } else { instruction.opcode };
        let Some(opcode) = S::from_u32(opcode) else {
            self.out.failure = Some((Code::Unsupported, "has an instruction that is not known"));
            return;
        };
        self.need(Need::Opcode(opcode));
        if let (S::SetMeshOutputsEXT, &[vertices, primitives]) = (opcode, args) {
            let known = |count| self.f.constant(count).map_or(0, |it| it.first().0 as u32);
            self.need(Need::MeshOutputs([vertices, primitives].map(known)));
        }
        if let (S::ReadClockKHR, &[scope]) = (opcode, args) {
            let scope = self.f.constant(scope).and_then(|it| Scope::from_u32(it.first().0 as u32));
            if !matches!(scope, Some(Scope::Device | Scope::Subgroup)) {
                let reason =
                    "reads a clock whose scope is not the constant for a device or a subgroup";
                self.out.failure = Some((Code::NotConstant, reason));
            }
        }
        self.begin(opcode);
        if ty != Type::Void || instruction.set.is_some() {
            let ty = self.type_id(ty);
            self.id(ty).value(value);
        }
        if let Some(set) = &instruction.set {
            let set = self.need(Need::InstructionSet(set.clone()));
            self.id(set).literal(instruction.opcode);
        }
        if let Some(text) = &instruction.text {
            let text = self.need(Need::Text(text.clone()));
            self.id(text);
        }
        for (index, &arg) in (0..).zip(args) {
            let is_literal = instruction.literals.checked_shr(index).is_some_and(|it| it & 1 == 1);
            match self.f.constant(arg).zip(self.f[arg].ty.scalar()) {
                Some((constant, scalar)) if is_literal => {
                    self.number_literal(constant.first().to_bits(scalar), self.f[arg].ty)
                }
                _ => self.value(arg),
            };
        }
        self.end();
    }
}
