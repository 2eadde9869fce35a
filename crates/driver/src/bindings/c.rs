//! A module as a header for C and C++.

use super::names::identifier;
use super::{NOTICE, hexadecimal};
use crate::unit::Unit;

/// The keywords of both languages, and names that compilers take for themselves.
const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch \
    char class co_await co_return co_yield compl concept const const_cast consteval constexpr \
    constinit continue contract_assert decltype default delete do double dynamic_cast else enum \
    explicit export extern false float for friend goto if inline int long mutable namespace new \
    noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires restrict return short signed sizeof static static_assert \
    static_cast struct switch template this thread_local throw true try typedef typeid typename \
    typeof typeof_unqual union unsigned using virtual void volatile while xor xor_eq \
    main std NULL linux unix i386";

fn is_reserved(name: &str) -> bool {
    let is_of_stdint = ["_t", "_MIN", "_MAX", "_WIDTH"].iter().any(|it| name.ends_with(it));
    is_of_stdint || RESERVED.split(' ').any(|it| it == name)
}

impl Unit<'_> {
    pub fn array_name(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let name = self.options.array_name.clone().unwrap_or_else(|| format!("{stem}_spv"));
        let name = identifier(&name, is_reserved);
        // Every name that starts so belongs to the compiler.
        let is_compilers = matches!(name.as_bytes(), [b'_', b'_' | b'A'..=b'Z', ..]);
        if is_compilers { format!("spv{name}") } else { name }
    }
}

pub(crate) fn c_words(name: &str, words: &[u32]) -> String {
    format!(
        "/* {NOTICE} */\n#pragma once\n#include <stdint.h>\n\n\
         static const uint32_t {name}[] = {{\n{}}};\n",
        hexadecimal(words, 8)
    )
}

/// It has no guard and includes nothing, as DXC's headers are often included inside a namespace.
/// Vulkan reads it as words, so it is aligned for that.
pub(crate) fn c_bytes(name: &str, bytes: &[u8]) -> String {
    format!(
        "/* {NOTICE} */\n\
         #if defined(_MSC_VER)\n__declspec(align(4))\n\
         #elif defined(__GNUC__)\n__attribute__((aligned(4)))\n#endif\n\
         static const unsigned char {name}[] = {{\n{}}};\n",
        hexadecimal(bytes, 16)
    )
}
