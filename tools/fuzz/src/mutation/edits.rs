//! Random changes to a text: some as a person types them, and some that keep it well formed.

use std::ops::Range;

use fastrand::Rng;

use super::phrases::{Donors, Phrase, Shape, phrases};

/// A range, and what replaces it.
pub type Edit = (Range<usize>, String);

const SNIPPETS: &[&str] = &[
    "{", "}", "/*", "*/", "//", "\n", ";", "(", ")", "<", ">", "@", "é", "\0", "struct ", "\n}\n",
];

const WGSL_SNIPPETS: &[&str] = &[
    "fn ",
    "\nconst k = 1;\n",
    "let x = 1.5;",
    "if true { return; }",
    "\nfn added() {}\n",
    "loop { break; }",
    "enable f16;",
    "discard;",
    "array<f32, 2>",
];

const HLSL_SNIPPETS: &[&str] = &[
    "\\\n",
    "\"",
    "\n#if 0\n",
    "\n#endif\n",
    "\n#define float int\n",
    "\n#pragma pack_matrix(row_major)\n",
    "\nstatic int k = 1;\n",
    "\nfloat g;\n",
    "\nTexture2D t;\n",
    "\nvoid put(bool b) {}\n",
    "template<class T> ",
    "namespace n {",
    "if (true) return;",
    "inout ",
    "::",
];

const NUMBERS: &str = "0 1 2 3 4 5 -1 0u 1u 31 32 64 255 256 65535 65536 0x7fffffff 2147483648 \
    4294967295u 4294967296 0x7fffffffffffffff 0.0 -0.0 0.5 1.5f 1.0h 1e38 1e39 1e-45 1e308 true false";

/// Lists, split by `¦`. In them `$` is the phrase that is replaced, and `~` is one from nearby.
struct Templates {
    names: &'static str,
    expressions: &'static str,
    statements: &'static str,
}

const BOTH: Templates = Templates {
    names: "$ ~ ¦ $.x ¦ $.yx ¦ $.xxx ¦ $[0] ¦ $[~] ¦ $() ¦ $<~> ¦ ($)",
    expressions: "-($) ¦ !($) ¦ ($) + (~) ¦ ($) * (~) ¦ ($) / (~) ¦ ($) % (~) ¦ ($) << (~) ¦ \
        ($) < (~) ¦ ($) && (~) ¦ ($) | (~) ¦ ($).x ¦ ($).xx ¦ ($)[~] ¦ $, ~ ¦ abs($) ¦ min($, ~) ¦ \
        clamp($, ~, ~) ¦ dot($, ~) ¦ select($, ~, ~)",
    statements: "{ $ } ¦ $ $ ¦ return; $ ¦ $ break; ¦ $ continue; ¦ discard; $ ¦ ~ = ~; $ ¦ \
        ~ += ~; $ ¦ ~++; $ ¦ return ~; $ ¦ if (~) { $ } ¦ if (false) { $ } ¦ \
        if (bool(~)) { $ } else { $ } ¦ while (bool(~)) { $ } ¦ for (;;) { $ break; } ¦ \
        while (true) { $ } ¦ switch (~) { case 1: { $ } default: { $ } }",
};

const WGSL: Templates = Templates {
    names: "&$ ¦ *$ ¦ array<$, 2> ¦ array<$> ¦ vec3<$> ¦ atomic<$> ¦ ptr<function, $> ¦ \
        package::$ ¦ override ¦ const ¦ let ¦ var ¦ f16 ¦ bool ¦ vec3f ¦ mat2x2f ¦ mat3x2h",
    expressions: "*&$ ¦ array($, ~) ¦ array($, $)[~] ¦ vec2($) ¦ vec3($)[~] ¦ f32($) ¦ i32($) ¦ \
        u32($) ¦ bool($) ¦ bitcast<u32>($) ¦ modf($).whole ¦ frexp($) ¦ workgroupUniformLoad(&$)",
    statements: "_ = ~; $ ¦ let p = &~; *p = *p; $ ¦ var v = ~; v = ~; $ ¦ const c = ~; $ ¦ \
        loop { $ continuing { break if bool(~); } } ¦ loop { continuing { $ break if true; } } ¦ \
        workgroupBarrier(); $ ¦ @if(true) $ ¦ @align(64) $ ¦ @size(64) $",
};

const HLSL: Templates = Templates {
    names: "$[2] ¦ $[] ¦ $[2][3] ¦ $ : A ¦ $ : 3 ¦ $ = ~ ¦ $++ ¦ ::$ ¦ $._m00 ¦ $._11_22 ¦ $::$ ¦ \
        static $ ¦ const $ ¦ static const $ ¦ groupshared $ ¦ uniform $ ¦ inout $ ¦ out $ ¦ \
        precise $ ¦ row_major $ ¦ nointerpolation $ ¦ globallycoherent $ ¦ unorm $ ¦ \
        vector<$, 1> ¦ StructuredBuffer<$> ¦ RWStructuredBuffer<$> ¦ ConstantBuffer<$> ¦ \
        Texture2D<$> ¦ RWBuffer<$> ¦ void ¦ bool ¦ bool3 ¦ int ¦ uint2 ¦ half ¦ double ¦ double3 ¦ \
        uint64_t ¦ int16_t ¦ min16float ¦ float1 ¦ float1x1 ¦ float1x3 ¦ float3x1 ¦ float2x3 ¦ \
        int2x2 ¦ bool2x2 ¦ Texture2D ¦ SamplerState",
    expressions: "~ ? $ : ~ ¦ ~ ? $ : $ ¦ (~, $) ¦ $ = ~ ¦ ++$ ¦ $-- ¦ {$} ¦ {$, ~} ¦ sizeof($) ¦ \
        (bool)($) ¦ (int)($) ¦ (half)($) ¦ (double)($) ¦ (uint64_t)($) ¦ (float1)($) ¦ \
        (float2x2)($) ¦ (int2x2)($) ¦ (bool3)($) ¦ (float[2])($) ¦ (~)($) ¦ asuint($) ¦ \
        mul($, ~) ¦ WaveActiveSum($) ¦ NonUniformResourceIndex($) ¦ $L ¦ $ ## ~",
    statements: "~; $ ¦ do { $ } while (~); ¦ [unroll] for (int u = 0; u < 2; u++) { $ } ¦ \
        switch (~) { case 0: $ case 1: $ } ¦ static $ ¦ const $ ¦ typedef $ ¦ groupshared $ ¦ \
        export $ ¦ struct W { $ }; ¦ cbuffer C { $ } ¦ namespace N { $ } using namespace N; ¦ \
        template<typename T = int> $ ¦ [[vk::binding(~)]] $ ¦ [[vk::location(~)]] $ ¦ \
        [[vk::offset(~)]] $ ¦ [[vk::push_constant]] $ ¦ [[vk::constant_id(1)]] $ ¦ [noinline] $ ¦ \
        \n#if ~\n$\n#endif\n ¦ \n#define M(...) __VA_ARGS__\nM($) ¦ \n#define ~ ~\n$",
};

pub struct Mutator<'a> {
    pub rng: &'a mut Rng,
    pub text: &'a str,
    pub donors: &'a Donors<'a>,
    pub is_hlsl: bool,
}

impl Mutator<'_> {
    /// Edits to make one after another.
    pub fn edits(&mut self) -> Vec<Edit> {
        match self.rng.u8(..40) {
            0 => self.typing(),
            1 => vec![(self.range(3), String::new())],
            2 => vec![(self.lines(200), String::new())],
            3 => {
                let to = self.lines(0).start;
                vec![(to..to, self.text[self.lines(600)].to_owned())]
            }
            4 => vec![(self.range(5), self.text[self.range(30)].to_owned())],
            _ => self.rephrase().into_iter().collect(),
        }
    }

    fn position(&mut self) -> usize {
        self.text.floor_char_boundary(self.rng.usize(..=self.text.len()))
    }

    fn range(&mut self, longest: usize) -> Range<usize> {
        let start = self.position();
        start..self.text.ceil_char_boundary(start + self.rng.usize(..=longest))
    }

    /// Whole lines, which more often leave the shader valid.
    fn lines(&mut self, longest: usize) -> Range<usize> {
        let Range { start, end } = self.range(longest);
        self.text[..start].rfind('\n').map_or(0, |it| it + 1)
            ..self.text[end..].find('\n').map_or(self.text.len(), |it| end + it + 1)
    }

    fn typing(&mut self) -> Vec<Edit> {
        let snippets =
            [SNIPPETS, if self.is_hlsl { HLSL_SNIPPETS } else { WGSL_SNIPPETS }].concat();
        let (at, snippet) = (self.position(), snippets[self.rng.usize(..snippets.len())]);
        snippet.char_indices().map(|(index, it)| (at + index..at + index, it.to_string())).collect()
    }

    /// Near ones are likelier, as their names are more often in scope.
    fn neighbour(&mut self, all: &[Phrase], at: usize, shape: Shape) -> Option<String> {
        let alike: Vec<_> = all.iter().filter(|it| it.shape == shape).collect();
        let (middle, reach) =
            (alike.partition_point(|it| it.range.end < at), 2 << self.rng.u8(..8));
        let near = &alike[middle.saturating_sub(reach)..alike.len().min(middle + reach)];
        self.rng.choice(near).map(|it| self.text[it.range.clone()].to_owned())
    }

    fn rephrase(&mut self) -> Option<Edit> {
        let (all, wanted) = (phrases(self.text), self.rng.u8(..4));
        let is_wanted = |phrase: &&Phrase| match phrase.shape {
            Shape::Token([_, kind, _]) => wanted == 0 && matches!(kind, "a" | "0" | "+" | "="),
            Shape::Name => wanted == 1,
            Shape::Expression => wanted == 2,
            Shape::Statement { .. } => wanted == 3,
        };
        let Phrase { shape, range } =
            self.rng.choice(all.iter().filter(is_wanted).collect::<Vec<_>>())?;
        let (old, at) = (&self.text[range.clone()], range.start);
        let templates = match (self.rng.bool(), self.is_hlsl) {
            (true, _) => BOTH,
            (_, true) => HLSL,
            _ => WGSL,
        };
        let templates = match shape {
            Shape::Expression => templates.expressions,
            Shape::Statement { .. } => templates.statements,
            _ => templates.names,
        };
        let new = match (self.rng.u8(..8), shape) {
            (0, Shape::Statement { .. }) => String::new(),
            (1 | 2, Shape::Statement { .. }) => {
                format!("{}\n{old}", self.donors.any(*shape, self.rng)?)
            }
            (3, Shape::Statement { .. }) => format!("{old}\n{}", self.neighbour(&all, at, *shape)?),
            (0, Shape::Expression) | (0..6, Shape::Token([_, "0", _])) => {
                self.rng.choice(NUMBERS.split(' ').collect::<Vec<_>>())?.to_owned()
            }
            (1, Shape::Expression) => self.neighbour(&all, at, Shape::Name)?,
            (2, Shape::Expression) | (0..5, Shape::Token(_)) => {
                self.donors.any(*shape, self.rng)?
            }
            (0..4, _) | (_, Shape::Token(_)) => self.neighbour(&all, at, *shape)?,
            _ => {
                let template = self.rng.choice(templates.split(" ¦ ").collect::<Vec<_>>())?;
                let part = |character| match character {
                    '$' => Some(old.to_owned()),
                    '~' => {
                        let shape = if self.rng.bool() { Shape::Name } else { Shape::Expression };
                        self.neighbour(&all, at, shape)
                    }
                    _ => Some(character.to_string()),
                };
                template.chars().map(part).collect::<Option<_>>()?
            }
        };
        Some((range.clone(), new))
    }
}
