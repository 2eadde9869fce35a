use rspirv::spirv::{Decoration, Op as S};

/// The opcode and the operands of each instruction in `words`.
pub(crate) fn instructions(mut words: &[u32]) -> impl Iterator<Item = (S, &[u32])> {
    std::iter::from_fn(move || {
        let header = *words.first()?;
        let whole = words.split_off(..(header >> 16) as usize)?;
        Some((S::from_u32(header & 0xFFFF).unwrap_or(S::Nop), &whole[1..]))
    })
}

/// A run of whole instructions.
#[derive(Default)]
pub(crate) struct Section {
    pub words: Vec<u32>,
    /// An instruction was too long for its word count.
    pub overflowed: bool,
}

impl Section {
    #[inline]
    fn header(&mut self, opcode: S, operand_count: usize) {
        self.overflowed |= operand_count >= 0xFFFF;
        self.words.reserve(operand_count.max(127) + 1);
        self.words.push((operand_count as u32 + 1) << 16 | opcode as u32);
    }

    #[inline]
    pub fn push(&mut self, opcode: S, operands: &[u32]) {
        self.with_more(opcode, operands, &[]);
    }

    #[inline]
    pub fn with_more(&mut self, opcode: S, first: &[u32], more: &[u32]) {
        self.header(opcode, first.len() + more.len());
        self.words.extend(first.iter().chain(more));
    }

    pub fn with_string(&mut self, opcode: S, before: &[u32], text: &str, after: &[u32]) {
        let (whole, rest) = text.as_bytes().as_chunks();
        self.header(opcode, before.len() + whole.len() + 1 + after.len());
        self.words.extend(before);
        self.words.extend(whole.iter().map(|&bytes| u32::from_le_bytes(bytes)));
        self.words.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
        self.words.extend(after);
    }

    pub fn decorate(&mut self, id: u32, decoration: Decoration, operands: &[u32]) {
        self.with_more(S::Decorate, &[id, decoration as u32], operands);
    }

    pub fn decorate_member(
        &mut self,
        id: u32,
        member: u32,
        decoration: Decoration,
        operands: &[u32],
    ) {
        self.with_more(S::MemberDecorate, &[id, member, decoration as u32], operands);
    }
}
