//! Whether a layout keeps the rules of Vulkan's "Offset and Stride Assignment".

use crate::reflection::{Scalar, Struct, Type};

/// One set of those rules, applied to all of a module's structs.
pub(super) struct Standard {
    /// Arrays, matrices and structs align to 16 bytes, as in a uniform buffer.
    extended: bool,
    /// A vector may be wherever it does not cross 16 bytes.
    relaxed: bool,
    /// The alignment of each struct, or `None` if it breaks the rules.
    structs: Vec<Option<u32>>,
}

fn vector_align(scalar: Scalar, length: u32) -> u32 {
    scalar.bits() / 8 * length.next_power_of_two()
}

impl Standard {
    pub fn new(structs: &[Struct], extended: bool, relaxed: bool) -> Self {
        let mut standard = Self { extended, relaxed, structs: Vec::new() };
        for it in structs {
            standard.structs.push(standard.struct_align(it));
        }
        standard
    }

    pub fn allows(&self, ty: &Type) -> bool {
        self.align(ty).is_some()
    }

    fn extend(&self, align: u32) -> u32 {
        if self.extended { align.max(16) } else { align }
    }

    fn align(&self, ty: &Type) -> Option<u32> {
        let repeated =
            |align, stride: u32| Some(self.extend(align)).filter(|&it| stride.is_multiple_of(it));
        match *ty {
            Type::Scalar { scalar } => Some(vector_align(scalar, 1)),
            Type::Vector { scalar, length } => Some(vector_align(scalar, length)),
            Type::Matrix { scalar, rows, columns, row_major, stride } => {
                repeated(vector_align(scalar, if row_major { columns } else { rows }), stride)
            }
            Type::Array { ref element, stride, .. } => repeated(self.align(element)?, stride),
            Type::Struct { index } => self.structs[index],
            Type::Bytes { .. } => Some(1),
        }
    }

    fn struct_align(&self, it: &Struct) -> Option<u32> {
        let mut members: Vec<_> = it.members.iter().collect();
        members.sort_by_key(|member| member.offset);
        let (mut whole, mut free) = (self.extend(1), 0);
        for member in members {
            let (align, offset) = (self.align(&member.ty)?, member.offset);
            let is_aligned = match member.ty {
                Type::Vector { .. } if self.relaxed => {
                    offset % 16 == 0 || offset % 16 + member.size <= 16
                }
                _ => offset.is_multiple_of(align),
            };
            if !is_aligned || offset < free {
                return None;
            }
            free = offset.checked_add(member.size)?;
            if !matches!(member.ty, Type::Scalar { .. } | Type::Vector { .. }) {
                free = free.checked_next_multiple_of(align)?;
            }
            whole = whole.max(align);
        }
        Some(whole)
    }
}
