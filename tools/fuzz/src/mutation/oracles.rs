//! What must hold for any text at all.

use std::cell::Cell;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::panic::{self, AssertUnwindSafe};

use relight::{Compiler, Error, ErrorKind, Output, Style, View};
use relight_syntax::wgsl::Parse;

use super::Case;

const VIEWS: [View; 7] =
    [View::Ast, View::Ir, View::Dot, View::Assembly, View::Reflection, View::Rust, View::C];

thread_local!(static PANIC_PLACE: Cell<String> = Cell::default());

/// Makes panics quiet, and tells them apart by where they happen.
pub fn record_panics() {
    panic::set_hook(Box::new(|info| {
        PANIC_PLACE.set(info.location().map(|it| it.to_string()).unwrap_or_default());
    }));
}

pub struct Fault {
    /// The same for faults that are likely to have one cause.
    pub signature: String,
    pub detail: String,
}

impl Fault {
    pub fn new(signature: &str, detail: impl ToString) -> Self {
        Self { signature: signature.to_owned(), detail: detail.to_string() }
    }

    fn panic(detail: impl ToString) -> Self {
        let detail = detail.to_string();
        // One assertion reports all that the verifier finds, in its second line.
        let reason = words(detail.lines().nth(1).unwrap_or_default());
        Self::new(&format!("panic at {} {reason}", PANIC_PLACE.take()), detail)
    }

    fn invalid(error: &anyhow::Error) -> Self {
        let detail = format!("{error:#}");
        let message = detail.lines().next().and_then(|it| it.split_once("error: "));
        Self::new(&format!("invalid: {}", words(message.map_or("", |it| it.1))), &detail)
    }
}

/// The start of a message, without the numbers, ids and quoted names in it.
fn words(message: &str) -> String {
    let is_plain = |word: &&str| !word.is_empty() && word.chars().all(char::is_alphabetic);
    let words = message.split([' ', '.', ',', ':', '"']).filter(is_plain);
    words.take(16).collect::<Vec<_>>().join(" ")
}

pub fn without_panic<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        Err(Fault::panic(message.or(payload.downcast_ref().copied()).unwrap_or_default()))
    })
}

fn require(holds: bool, signature: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::new(signature, "")) }
}

/// WGSL's tree has all of the text. HLSL's tokens are in order, with no word between them.
fn is_lossless(text: &str, is_hlsl: bool) -> bool {
    if !is_hlsl {
        return Parse::new(text).tree().to_string() == text;
    }
    let is_trivia = |gap: &str| {
        let before_comment = gap.split('/').next().unwrap_or_default();
        !before_comment.contains(|it: char| it.is_ascii_graphic() && it != '\\')
    };
    let mut end = 0;
    super::phrases::tokens(text).into_iter().chain(std::iter::once(text.len()..text.len())).all(
        |token| {
            text.get(std::mem::replace(&mut end, token.end)..token.start).is_some_and(is_trivia)
        },
    )
}

/// The shader's own errors are no fault.
fn blame<T>(result: &Result<T, Error>) -> Result<(), Fault> {
    match result {
        Err(error) if error.kind() != ErrorKind::Shader => Err(Fault::panic(error)),
        Err(error) => require(!error.diagnostics().is_empty(), "an error has no diagnostic"),
        Ok(_) => Ok(()),
    }
}

/// Whoever writes instructions by their numbers answers for them.
fn has_inline_spirv(case: &Case, output: &Output) -> bool {
    let has = |text: &str| ["vk::ext_", "vk::Spirv", "vk::spv"].iter().any(|it| text.contains(it));
    output.files().iter().any(|path| has(case.text(path)))
}

fn diagnostics(result: &Result<Output, Error>) -> &[relight::Diagnostic] {
    result.as_ref().map_or_else(Error::diagnostics, Output::warnings)
}

#[derive(Default)]
pub struct Oracles {
    /// Hashes of the modules that have passed, as starting the validator costs more than a compile.
    pub valid: HashSet<u64>,
    hasher: RandomState,
}

impl Oracles {
    /// Compiles a case afresh.
    pub fn cold(&mut self, case: &Case) -> Result<Result<Output, Error>, Fault> {
        for text in case.own.values() {
            require(is_lossless(text, case.is_hlsl()), "text is lost")?;
        }
        let (compiler, options) = (case.compiler(), case.options());
        let result = compiler.compile(&case.main, &options);
        blame(&result)?;
        let shown = relight::render(diagnostics(&result), Style::Plain);
        require(!shown.contains(['\x1b', '\0']), "a message has a control character")?;
        require(shown.len() < 1 << 20, "the messages are too long")?;
        require(!shown.contains("not validly declared"), "the cause of an error is not reported")?;
        let Ok(output) = &result else { return Ok(result) };
        let hash = self.hasher.hash_one(output.words());
        if !self.valid.contains(&hash) {
            let target = case.setting("target-env").unwrap_or("vulkan1.1");
            let rules = match case.setting("layout").filter(|_| case.is_hlsl()) {
                Some("dx" | "scalar") => &["--scalar-block-layout"][..],
                // It is an extension in Vulkan 1.0, which DXC takes for granted.
                _ if case.is_hlsl() => &["--relax-block-layout"],
                _ => &[],
            };
            if !has_inline_spirv(case, output) {
                relight_vulkan::validate(&output.to_bytes(), target, rules)
                    .map_err(|it| Fault::invalid(&it))?;
                // Only some, as it takes another process.
                if output.words().len().is_multiple_of(8) {
                    let text =
                        compiler.view(&case.main, &options, View::Assembly).unwrap_or_default();
                    relight_vulkan::spirv_tool("spirv-as", &["-o", "-"], text.as_bytes()).map_err(
                        |it| Fault::new("the assembly cannot be read back", format!("{it:#}")),
                    )?;
                }
            }
            VIEWS.iter().try_for_each(|&view| blame(&compiler.view(&case.main, &options, view)))?;
            self.valid.insert(hash);
        }
        Ok(result)
    }

    /// Compares a compiler that has been edited with a fresh one. Returns whether the shader compiles.
    pub fn warm(&mut self, case: &Case, compiler: &Compiler) -> Result<bool, Fault> {
        let (cold, warm) = (self.cold(case)?, compiler.compile(&case.main, &case.options()));
        blame(&warm)?;
        let is_same = match (&warm, &cold) {
            (Ok(warm), Ok(cold)) => warm.same_code(cold) && warm.same_interface(cold),
            _ => true,
        };
        require(is_same, "warm and cold modules differ")?;
        let (warm, cold, compiles) = (diagnostics(&warm), diagnostics(&cold), cold.is_ok());
        if warm != cold {
            return Err(Fault::new(
                "warm and cold diagnostics differ",
                format!("{warm:#?}\n{cold:#?}"),
            ));
        }
        Ok(compiles)
    }
}

/// Reparses an edit of `old`, which must give the tree that parsing `new` does.
pub fn reparse(
    parse: &mut Parse,
    new: &str,
    replaced: std::ops::Range<usize>,
) -> Result<(), Fault> {
    parse.edit(new, replaced);
    require(*parse == Parse::new(new), "warm and cold trees differ")
}
