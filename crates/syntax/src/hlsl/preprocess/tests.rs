use super::*;
use crate::hlsl::lex;

const HEADERS: [(&str, &str); 5] = [
    ("once.h", "#pragma once\nonce"),
    ("guard.h", "#ifndef GUARD\n#define GUARD\nguard\n#endif"),
    (r"a\new//b.h", "__FILE__"),
    ("self.h", "#include \"self.h\"\n#include \"self.h\""),
    ("use.h", "OUTER(argument)"),
];

struct Headers<'a>(&'a [File<'a>]);

impl<'a> Includes<'a> for Headers<'a> {
    fn find(&mut self, name: &str, is_angled: bool, stack: &[u32]) -> Result<File<'a>, String> {
        let found = self.0.iter().find(|file| file.name == name);
        found.copied().ok_or_else(|| format!("no {name}, {is_angled}, {stack:?}"))
    }
}

fn with_unit<T>(text: &str, inspect: impl FnOnce(&[File], Expanded) -> T) -> T {
    let sources = [("main", text)].into_iter().chain(HEADERS);
    let lexed: Vec<_> = sources.map(|(name, text)| (name, text, lex(text))).collect();
    let files =
        lexed.iter().zip(0..).map(|((name, text, lexed), id)| File { id, name, text, lexed });
    let files: Vec<_> = files.collect();
    inspect(&files, preprocess(&files[..1], &mut Headers(&files), &Arena::default()))
}

/// The tokens, and then each problem after `!` if it is an error and `?` if not.
fn render(text: &str) -> String {
    with_unit(text, |_, unit| {
        let (mut tokens, chunk) = (Vec::new(), &unit.tokens);
        for at in 0..=chunk.token_count() as u32 {
            let orders = chunk.orders.iter().filter(|it| it.0 == at);
            tokens
                .extend(orders.map(|it| {
                    if it.1 { "RowMajorPragma" } else { "ColumnMajorPragma" }.to_owned()
                }));
            tokens.extend(chunk.kinds.get(at as usize).map(|kind| match kind {
                Kind::Unknown => format!("Unknown({})", chunk.token(at)),
                _ => chunk.token(at).into(),
            }));
        }
        let mark = |it: &Problem| format!("{}{}", if it.is_error { '!' } else { '?' }, it.message);
        tokens.into_iter().chain(unit.problems.iter().map(mark)).collect::<Vec<_>>().join(" ")
    })
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(render(text), *expected, "{text:.200}");
    }
}

#[test]
fn tokens() {
    check(&[
        ("a>>=b...c..d::e->f", "a >>= b ... c . . d :: e -> f"),
        ("1.xxx 1.0.xx 0.5f.rrr 1..xx", "1 . xxx 1.0 . xx 0.5f . rrr 1. . xx"),
        ("1.f 1.e+3 1.h 1.#INF .5 0xe+1", "1.f 1.e+3 1.h 1.#INF .5 0xe + 1"),
        ("\u{feff}$a\u{a0}été aé€\u{1a}", "$a été aé Unknown(€)"),
        ("'\\'' \"\\\"//\" it's /*\nb", "'\\'' \"\\\"//\" it Unknown('s /*) b"),
        ("a\\\nb +\\ \r\n+ // c\\\nd\re /\\\n* f *\\\r/ __LINE__", "ab ++ e 7"),
        ("/**/ # /*\n*/ define A\\\n(x) x\rA(1) # b", "1 # b"),
        ("a /*/ b", "a !this comment is never closed"),
    ]);
    let ranges: Vec<_> = lex("\\\na\\\nb\\\n;").tokens().collect();
    assert_eq!(ranges, [(Kind::Ident, 2..6), (Kind::Semicolon, 8..9)]);
}

#[test]
fn rescanning() {
    check(&[
        ("#define A B a\n#define B A b\nA B", "A b a B a b"),
        ("#define A 1 A\n#define I(x) x\nI(I(A)) I(I)(2) I", "1 A I ( 2 ) I"),
        ("#define P(x) x Q\n#define Q(x) P(x)\nP(1)(2)(3)", "1 2 Q ( 3 )"),
        ("#define F(a, b) b a\n#define L F(1,\nL (2, 3)) F(,)", "( 2 , 3 ) 1"),
        ("#define F() 1\n#define G (x)\nF\n() G F\n#\n()", "1 ( x ) F ( )"),
        ("#define F(x) [x]\nF(\n#undef F\n#if 0\n)\n#else\nb\n#endif\n) F()", "[ b ] F ( )"),
        ("#define T(x) x x\nT(__COUNTER__) __COUNTER__", "0 0 1"),
        ("#define F(x)\nF(1, 2) a", "a !the macro `F` takes 1 argument, not 2"),
        ("#define F(x)\nF(1", "!the arguments of `F` are never closed"),
    ]);
}

#[test]
fn operators() {
    let prelude = "#define S(...) #__VA_ARGS__\n#define X(...) S(__VA_ARGS__)\n#define N 1
        #define C(a, b, c) [a ## b ## c]\n#define G(f, ...) f(0, ## __VA_ARGS__)
        #define O(a, ...) a ## __VA_OPT__(x, N) #__VA_OPT__(a)\n#define E\n#define NN 2\n";
    for (text, expected) in [
        (r#"S( N  +"\n" ,'"' ) S() X(-N E+C(a,, b))"#, r#""N +\"\\n\" ,'\"'" "" "-1 +[ab]""#),
        ("C(,,) C(N,,N) C(a b, c d, e) C(<,<,=) C(1,.,f)", "[ ] [ 2 ] [ a bc de ] [ <<= ] [ 1.f ]"),
        ("C(a,.b,) C(x,(),)", "[ a . b ] [ x ( ) ]"),
        ("C(/,/,)", "[ / / ] !pasting `/` and `/` gives no token"),
        ("G(f) G(f, N, 2)", "f ( 0 ) f ( 0 , 1 , 2 )"),
        ("O(p) O(p, E) O(p, 0)", r#"p "" p "" px , 1 "p""#),
    ] {
        check(&[(&format!("{prelude}{text}"), expected)]);
    }
}

#[test]
fn definitions() {
    check(&[
        ("#define A(x)x + 1\n#define A( x ) x/**/+  1", ""),
        ("#define A 1+1\n#define A 1 + 1\nA", "1 + 1 ?the macro `A` is redefined"),
        ("#define A(rest...) rest\nA(1, 2)", "1 , 2"),
        ("#define", "!expected the name of a macro"),
        ("#define A(x,)", "!expected the name of a parameter"),
        ("#define A(x, x)", "!another parameter has this name"),
        ("#define A(x) #y", "!`#` must be followed by a parameter"),
        ("#define A a ##", "!`##` needs a token on each side"),
    ]);
}

#[test]
fn conditions() {
    let prelude = "#define D defined(D) && !defined U\n#if ";
    for (condition, expected) in [
        ("D && true && !false && !U && 'a' == 97", "yes"),
        ("1 + 2 * 3 == 7 && 8 - 4 - 2 == 2 && -7 / 2 == -3 && -8 >> 1u < 0", "yes"),
        ("-1 < 0u || (1 ? -1 : 0u) < 0 || 0xffffffffffffffff < 0 || 1 << 64", "no"),
        ("(0 && 1 / 0) || (1 ? 2 : 1 % 0) || 1 / 0", "yes"),
        ("(1 << 63) / -1 < 0", "yes"),
        ("__has_include(<once.h>) && !__has_include(\"b\") && !__has_feature(c)", "yes"),
        ("1 / 0", "no !this condition divides by zero"),
        ("1.0", "no !a condition cannot have a floating-point number"),
        ("", "no !expected a value in this condition"),
        ("U(1)", "no !expected an operator in this condition"),
        ("defined(", "no !`defined` takes the name of a macro"),
    ] {
        check(&[(&format!("{prelude}{condition}\nyes\n#else\nno\n#endif"), expected)]);
    }
}

#[test]
fn branches() {
    check(&[
        (
            "#if 0\n#if (\n#bad '\n#endif\n#elif 1\na\n#elif 1 / 0\nb\n#else c\nd\n#endif e\nf",
            "a f",
        ),
        ("#ifdef A\na\n#endif\n#ifndef A\nb", "b !`#ifndef` has no `#endif`"),
        ("#if 0\na", "!`#if` has no `#endif`"),
        ("#else\na", "a !`#else` has no `#if`"),
        ("#if 0\n#else\na\n#else\nb\n#endif", "a !`#else` comes after `#else`"),
    ]);
}

#[test]
fn other_directives() {
    check(&[
        ("#include \"once.h\" a\n#define H <once.h>\n#include H", "once"),
        ("#include <guard.h>\n#include <guard.h>", "guard"),
        (r"#include <a\new//b.h>", r#""a\\new//b.h""#),
        ("#include <b>\na", "a !no b, true, [0]"),
        ("#define L __LINE__\n#line 10 \"b\"\nL\n__LINE__ __FILE__", "10 11 \"b\""),
        ("#warning see a/*.h\n#error don't // b", "?see a/*.h !don't // b"),
        ("#pragma it's\n#\n#bad", "!unknown preprocessor directive"),
        ("a\n#pragma pack_matrix(row_major)\nb", "a RowMajorPragma b"),
        ("#define P(x) _Pragma(#x)\nP(pack_matrix(column_major)) P(a)", "ColumnMajorPragma"),
    ]);
}

#[test]
fn trails() {
    let text = "#define INNER body\n#define OUTER(x) INNER x\n#include \"use.h\"";
    let trails = with_unit(text, |files, unit| {
        let at = |it: Origin| &files[it.file as usize].text[it.start as usize..it.end as usize];
        let trail = |token| {
            let origin = unit.map.origin(token, |file| Some(files[file as usize].lexed)).unwrap();
            let steps = unit.map.trail(origin).map(|(step, it)| format!(" {step:?} {}", at(it)));
            at(origin).to_owned() + &steps.collect::<String>()
        };
        (0..unit.tokens.token_count()).map(trail).collect::<Vec<_>>()
    });
    let body = r#"body Macro("INNER") INNER Macro("OUTER") OUTER Include "use.h""#;
    assert_eq!(trails, [body, r#"argument Include "use.h""#]);
}

#[test]
fn limits() {
    let chain = |count: u32, body: &str| {
        let line =
            |at: u32| format!("#define A{} {}\n", at + 1, body.replace('@', &format!("A{at}")));
        (0..count).map(line).collect::<String>() + &format!("A{count}")
    };
    let nest = |prelude: &str, open: &str, depth| {
        format!("{prelude}{}1{}", open.repeat(depth), ")".repeat(depth))
    };
    let too_long = "!preprocessing takes more than the limit of 4194304 tokens, and 8 for each that is written";
    let too_deep = "!macro arguments nest deeper than the limit of 200";
    let run = || {
        check(&[
            (&chain(100_000, "@"), "A0"),
            (&chain(40, "@ @"), too_long),
            (&nest("#define F(x) x x\n", "F(", 40), too_long),
            (&nest("#define C(x) x ## x\n#define F(x) C(x)\n", "F(", 40), too_long),
            (&nest("#define F(...) __VA_OPT__(__VA_ARGS__)\n", "F(", 200), "1"),
            (&nest("#define F(...) __VA_OPT__(__VA_ARGS__)\n", "F(", 300), too_deep),
            (&nest("", "_Pragma(", 300), too_deep),
            (
                &(nest("#if ", "(", 300) + "\n#endif"),
                "!this condition nests deeper than the limit of 200",
            ),
            (&("#if 1\n".repeat(100_000) + "a\n" + &"#endif\n".repeat(100_000)), "a"),
            ("#include \"self.h\"", "!includes nest deeper than the limit of 200"),
        ]);
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(1 << 20).spawn_scoped(scope, run).unwrap();
    });
}
