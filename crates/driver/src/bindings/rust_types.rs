//! Rust types with the layouts of a shader's. Every byte of padding is a field.

use std::fmt::Write;

use super::names::Scope;
use crate::reflection::{Scalar, Struct, Type};

const DERIVE: &str = "#[derive(Clone, Copy, Debug, PartialEq)]";

const HELPERS: &str = "\
/// An element of an array or matrix, and the `N` bytes before the next.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Padded<T, const N: usize> {
    pub value: T,
    pub _padding: [u8; N],
}

impl<T, const N: usize> Padded<T, N> {
    pub const fn new(value: T) -> Self {
        Self { value, _padding: [0; N] }
    }
}

impl<T, const N: usize> ::core::convert::From<T> for Padded<T, N> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

/// An array or matrix whose last element has no padding, as what follows may be there.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trimmed<T, const N: usize, Last> {
    pub first: [T; N],
    pub last: Last,
}
";

#[derive(Clone)]
pub(super) struct RustType {
    pub name: String,
    /// An expression for its value with every byte zero.
    zero: String,
    size: u32,
    align: u32,
}

/// Stable Rust has no `f16`, so that is given as its bits.
pub(super) fn scalar(scalar: Scalar) -> RustType {
    let (name, zero) = match scalar {
        Scalar::Bool => ("u32", "0"),
        Scalar::F16 => ("u16", "0"),
        _ => (scalar.name(), if scalar.is_float() { "0.0" } else { "0" }),
    };
    let size = scalar.bits() / 8;
    RustType { name: name.to_owned(), zero: zero.to_owned(), size, align: size }
}

fn array(element: &RustType, length: u32) -> RustType {
    RustType {
        name: format!("[{}; {length}]", element.name),
        zero: format!("[{}; {length}]", element.zero),
        size: element.size.saturating_mul(length),
        align: element.align,
    }
}

fn bytes(count: u32) -> RustType {
    array(&RustType { name: "u8".to_owned(), zero: "0".to_owned(), size: 1, align: 1 }, count)
}

fn padded(element: RustType, stride: u32, path: &str) -> RustType {
    match stride.saturating_sub(element.size) {
        0 => element,
        padding => RustType {
            name: format!("{path}Padded<{}, {padding}>", element.name),
            zero: format!("Padded::new({})", element.zero),
            size: stride,
            align: element.align,
        },
    }
}

pub(super) struct Types<'a> {
    structs: &'a [Struct],
    defined: Vec<RustType>,
    pub definitions: String,
}

impl<'a> Types<'a> {
    pub fn new(structs: &'a [Struct]) -> Self {
        let mut types = Self { structs, defined: Vec::new(), definitions: HELPERS.to_owned() };
        let names = Scope::default().declare_all(structs.iter().map(|it| &it.name));
        structs.iter().zip(names).for_each(|(it, name)| types.define(it, name));
        types
    }

    /// What a buffer holds: its `Contents` of a fixed size, and then any number of its `Element`.
    pub fn aliases(&self, ty: &Type, path: &str) -> Vec<(&'static str, String)> {
        let element = |ty: &Type| match ty {
            Type::Array { element, length: None, stride } => {
                Some(("Element", padded(self.of(element, *stride, path), *stride, path).name))
            }
            Type::Bytes { size: None } => Some(("Element", "u32".to_owned())),
            _ => None,
        };
        let tail = match *ty {
            Type::Struct { index } => self.structs[index].members.last().map(|it| &it.ty),
            _ => None,
        };
        let whole = element(ty).unwrap_or_else(|| ("Contents", self.of(ty, u32::MAX, path).name));
        std::iter::once(whole).chain(tail.and_then(element)).collect()
    }

    /// The plainest type that takes at most `room` bytes. `path` leads to the module of types.
    fn of(&self, ty: &Type, room: u32, path: &str) -> RustType {
        match *ty {
            Type::Scalar { scalar: it } => scalar(it),
            Type::Vector { scalar: it, length } => array(&scalar(it), length),
            Type::Matrix { scalar, rows, columns, row_major, stride } => {
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                self.repeated(&Type::Vector { scalar, length }, count, stride, room, path)
            }
            Type::Array { ref element, length, stride } => {
                self.repeated(element, length.unwrap_or(0), stride, room, path)
            }
            Type::Struct { index } => {
                let it = &self.defined[index];
                RustType { name: format!("{path}{}", it.name), ..it.clone() }
            }
            Type::Bytes { size } => bytes(size.unwrap_or(0)),
            _ => unreachable!("reflection has no other types"),
        }
    }

    fn repeated(&self, element: &Type, count: u32, stride: u32, room: u32, path: &str) -> RustType {
        let item = padded(self.of(element, stride, path), stride, path);
        if stride.saturating_mul(count) <= room {
            return array(&item, count);
        }
        let first = array(&item, count - 1);
        let last = self.of(element, room.saturating_sub(first.size), path);
        RustType {
            name: format!("{path}Trimmed<{}, {}, {}>", item.name, count - 1, last.name),
            zero: format!("Trimmed {{ first: {}, last: {} }}", first.zero, last.zero),
            size: first.size.saturating_add(last.size),
            align: item.align,
        }
    }

    /// Each field with its offset, and whether it is a member and not padding.
    fn fields(&self, it: &Struct) -> Vec<(String, RustType, u32, bool)> {
        let mut scope = Scope::default();
        let names = scope.declare_all(it.members.iter().map(|member| &member.name));
        let mut members: Vec<_> = it.members.iter().zip(names).collect();
        members.sort_by_key(|(member, _)| (member.offset, member.size));
        let limits: Vec<_> =
            members.iter().skip(1).map(|it| it.0.offset).chain([it.size]).collect();
        let (mut fields, mut end) = (Vec::new(), 0);
        let mut padding = |from: u32, to: u32| {
            (from < to)
                .then(|| (scope.declare(&format!("_padding{from}")), bytes(to - from), from, false))
        };
        for ((member, name), limit) in members.into_iter().zip(limits) {
            // Explicit offsets can put one member inside another, which a struct cannot.
            if member.offset < end {
                continue;
            }
            let room = limit.saturating_sub(member.offset).max(member.size);
            let ty = self.of(&member.ty, room, "");
            fields.extend(padding(end, member.offset));
            end = member.offset.saturating_add(ty.size);
            fields.push((name, ty, member.offset, true));
        }
        fields.extend(padding(end, it.size));
        fields
    }

    fn define(&mut self, it: &Struct, name: String) {
        let (fields, size) = (self.fields(it), it.size);
        let natural = fields.iter().map(|(_, ty, ..)| ty.align).max().unwrap_or(1);
        // Some rules leave a struct's size, or a member, less aligned than Rust would.
        let misaligned = fields.iter().filter(|(_, ty, offset, _)| offset % ty.align != 0);
        let align = 1 << misaligned.fold(natural | size, |all, it| all | it.2).trailing_zeros();
        let packed = if align < natural { format!(", packed({align})") } else { String::new() };

        let (mut declared, mut zeros) = (String::new(), String::new());
        let mut checks = format!("    assert!(::core::mem::size_of::<{name}>() == {size});\n");
        for (field, ty, offset, is_member) in &fields {
            _ = writeln!(declared, "    pub {field}: {},", ty.name);
            _ = writeln!(zeros, "        {field}: {},", ty.zero);
            if *is_member {
                _ = writeln!(
                    checks,
                    "    assert!(::core::mem::offset_of!({name}, {field}) == {offset});"
                );
            }
        }
        _ = write!(
            self.definitions,
            "\n#[repr(C{packed})]\n{DERIVE}\npub struct {name} {{\n{declared}}}\n\n\
             impl {name} {{\n    pub const ZERO: Self = Self {{\n{zeros}    }};\n}}\n\n\
             impl ::core::default::Default for {name} {{\n    \
                 fn default() -> Self {{\n        Self::ZERO\n    }}\n}}\n\n\
             const _: () = {{\n{checks}}};\n"
        );
        self.defined.push(RustType { zero: format!("{name}::ZERO"), name, size, align });
    }
}
