//! Address spaces: module-level variables, pointer types, and what each space can hold.

use relight_syntax::wgsl::ast::{self, NodeId};

use super::attributes::Attr;
use super::{Checker, Meaning, WrittenType};
use crate::wgsl::predeclared::Predeclared;
use crate::{Access, Binding, Code, Global, Memory, Scalar, Setting, Space, Type, Value};

impl<'db> Checker<'db> {
    pub(super) fn access_mode(&mut self, node: NodeId) -> Option<Access> {
        self.enumerant(node, "an access mode", |it| {
            if let Predeclared::Access(it) = it { Some(it) } else { None }
        })
    }

    fn memory(&mut self, space: NodeId, access: Option<NodeId>) -> Option<Memory> {
        let pick = |it| if let Predeclared::Space(space) = it { Some(space) } else { None };
        let space = self.enumerant(space, "an address space", pick)?;
        let Some(node) = access else {
            return Some(Memory {
                space,
                access: if space.has_layout() { Access::Read } else { Access::ReadWrite },
            });
        };
        let message = match (space, self.access_mode(node)?) {
            (Space::Storage, Access::Write) => "storage is `read` or `read_write`, not `write`",
            (Space::Storage, access) => return Some(Memory { space, access }),
            _ => "only the `storage` address space takes an access mode",
        };
        self.error(Code::InvalidDeclaration, node, message);
        None
    }

    /// What the template list of a `var` says, or `default` if it has none.
    pub(super) fn declared_memory(
        &mut self,
        declaration: &ast::Declaration,
        default: Memory,
    ) -> Option<Memory> {
        match self.ast[declaration.template] {
            [] => Some(default),
            [space] => self.memory(space, None),
            [space, access] => self.memory(space, Some(access)),
            [_, _, extra, ..] => {
                self.error(
                    Code::ArgumentCount,
                    extra,
                    "`var` takes an address space and an access mode",
                );
                None
            }
        }
    }

    pub(super) fn pointer_type(
        &mut self,
        space: NodeId,
        node: NodeId,
        access: Option<NodeId>,
    ) -> WrittenType<'db> {
        let (memory, ty) = (self.memory(space, access), self.plain_type(node));
        match memory {
            Some(memory) if ty != Type::Error && self.check_storable(ty, memory, true, node) => {
                WrittenType { ty, pointer: Some(memory) }
            }
            _ => Type::Error.into(),
        }
    }

    /// A pointer may also refer to a runtime-sized view of a uniform or workgroup buffer.
    pub(super) fn check_storable(
        &mut self,
        ty: Type<'db>,
        memory: Memory,
        is_pointer: bool,
        node: NodeId,
    ) -> bool {
        let traits = ty.traits(self.db);
        let is_buffer = matches!(ty, Type::Bytes(_));
        let space = memory.space;
        let holds_buffers = matches!(space, Space::Storage | Space::Uniform | Space::Workgroup);
        let may_be_view = is_pointer && holds_buffers && !traits.has_atomic && !traits.has_bool;
        let reason = if space == Space::Handle {
            if ty.is_handle() || ty == Type::Error {
                return true;
            }
            self.error(
                Code::InvalidDeclaration,
                node,
                "a module-level `var` needs an address space",
            )
            .help("write `var<private>`, `var<workgroup>`, `var<uniform>` or `var<storage>`");
            return false;
        } else if ty.is_handle() {
            "a texture or sampler is a module-level `var` with no address space"
        } else if is_buffer && !holds_buffers {
            "a buffer must be in `storage`, `uniform` or `workgroup`"
        } else if traits.has_bool && space.has_layout() {
            "the host cannot share a `bool`"
        } else if traits.has_atomic && !(holds_buffers && memory.access == Access::ReadWrite) {
            "an atomic must be in `workgroup`, or in `storage` with `read_write`"
        } else if ty == Type::Atomic(Scalar::U64) && space != Space::Storage {
            "a 64-bit atomic must be in `storage`"
        } else if traits.runtime_sized && space != Space::Storage && !may_be_view {
            "only `storage` can be runtime-sized"
        } else if traits.formula_sized && space != Space::Workgroup {
            "only `workgroup` can be sized by an override"
        } else if traits.has_array && space == Space::PushConstant {
            "it cannot hold arrays"
        } else {
            return true;
        };
        let message = format!(
            "`{}` cannot be in the `{}` address space: {reason}",
            self.name(ty),
            space.name()
        );
        self.error(Code::InvalidType, node, message);
        false
    }

    pub(super) fn global(&mut self, declaration: &ast::Declaration) -> Meaning<'db> {
        let name = declaration.name;
        let attributes =
            self.attributes(declaration.attributes, &[Attr::Group, Attr::Binding], "a variable");
        let memory = self.declared_memory(declaration, Memory::HANDLE);
        let (ty, initializer) = self.typed_setting(declaration);
        let Some(memory) = memory else { return Meaning::Invalid };
        let space = memory.space;
        if space == Space::Function {
            self.error(
                Code::InvalidDeclaration,
                name,
                "a module-level `var` cannot be in the `function` address space",
            );
            return Meaning::Invalid;
        }
        if ty == Type::Error
            || !self.check_storable(ty, memory, false, declaration.ty.unwrap_or(name))
        {
            return Meaning::Invalid;
        }
        if let Some(node) = declaration.initializer.filter(|_| space != Space::Private) {
            self.error(
                Code::InvalidDeclaration,
                node,
                "only a `private` variable can have an initializer here",
            );
        }

        let is_resource = matches!(space, Space::Uniform | Space::Storage | Space::Handle);
        let given = [Attr::Group, Attr::Binding].map(|attr| attributes.get(attr));
        if is_resource && given.contains(&None) && !self.ast.broken {
            self.error(Code::Attribute, name, "a resource needs both `@group` and `@binding`");
        } else if let Some(given) = given.iter().flatten().next().filter(|_| !is_resource) {
            self.error(
                Code::Attribute,
                given.node,
                "only a resource can have `@group` and `@binding`",
            );
        }
        let [set, binding] = given.map(|given| self.attribute_number(given?, 0..=u32::MAX));
        let starts_zeroed = matches!(space, Space::Private | Space::Workgroup);
        Meaning::Global(Global {
            // Without it, a barrier need not make one invocation's writes visible to another.
            coherent: true,
            binding: set.zip(binding).map(|(set, binding)| Binding { set, binding }),
            initial: initializer.or(starts_zeroed.then(|| Setting::Known(Value::zero(ty)))),
            ..Global::new(self.ast.word(name).into(), ty, memory)
        })
    }
}
