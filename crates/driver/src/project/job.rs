//! One file with one set of options, and what is made from it.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use super::Destination;
use crate::settings::one_of;
use crate::{Diagnostic, Error, ErrorKind, Options, Severity, Snapshot, View};

/// A kind of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Emit {
    /// The binary module
    Spv,
    /// The module as text
    Spvasm,
    /// The checked tree and the interface
    Ast,
    /// The SSA
    Ir,
    /// The SSA as a Graphviz graph
    Dot,
    /// The module's interface, as JSON
    Reflect,
    /// Rust source with the words, the bindings and structs that match the buffers
    Rust,
    /// A C header with the words
    C,
    /// A C header with the bytes, as DXC writes it
    CBytes,
}

/// In the order of [`Emit`]: the name, the extension of files, and the view unless it is the binary.
const KINDS: &[(Emit, &str, &str, Option<View>)] = &[
    (Emit::Spv, "spv", "spv", None),
    (Emit::Spvasm, "spvasm", "spvasm", Some(View::Assembly)),
    (Emit::Ast, "ast", "ast", Some(View::Ast)),
    (Emit::Ir, "ir", "ir", Some(View::Ir)),
    (Emit::Dot, "dot", "dot", Some(View::Dot)),
    (Emit::Reflect, "reflect", "json", Some(View::Reflection)),
    (Emit::Rust, "rust", "rs", Some(View::Rust)),
    (Emit::C, "c", "h", Some(View::C)),
    (Emit::CBytes, "c-bytes", "h", Some(View::CBytes)),
];

impl Emit {
    /// The extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        KINDS[self as usize].2
    }
}

impl FromStr for Emit {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        one_of(name, KINDS.iter().map(|it| (it.1, it.0)))
    }
}

/// What to do with warnings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Warnings {
    /// Report them
    #[default]
    Show,
    /// Say nothing
    Hide,
    /// Fail, and write no output
    Error,
}

impl FromStr for Warnings {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        one_of(name, [("show", Self::Show), ("hide", Self::Hide), ("error", Self::Error)])
    }
}

/// A file to compile with one set of options. It displays as its path and its variant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Job {
    /// The file.
    pub source: PathBuf,
    /// What sets it apart from the file's other jobs, as in `vs FOG=1`. It can be empty.
    pub variant: String,
    /// How to compile it.
    pub options: Options,
    /// What to do with its warnings.
    pub warnings: Warnings,
    /// What to write, and where. With none, the file is only checked.
    pub outputs: Vec<(Emit, Destination)>,
    /// Each permuted name, with its value as the names of outputs have it.
    pub(crate) permutation: Vec<(String, String)>,
    /// Whether it is linked even with no outputs.
    pub(crate) must_link: bool,
}

/// What a job has made, before any of it is written.
#[derive(Default)]
pub(crate) struct Product {
    pub contents: Vec<Vec<u8>>,
    pub warnings: Vec<Diagnostic>,
    pub files: Vec<PathBuf>,
}

impl Job {
    /// A job that has no outputs yet.
    pub fn new(source: impl Into<PathBuf>, options: Options) -> Self {
        Self {
            source: source.into(),
            variant: String::new(),
            options,
            warnings: Warnings::Show,
            outputs: Vec::new(),
            permutation: Vec::new(),
            must_link: false,
        }
    }

    /// The job with more options, such as a command line's, or `None` if they ask for another entry
    /// point, stage or permuted value than its own. So they choose among a project's jobs.
    ///
    /// # Errors
    ///
    /// Those of `add`.
    pub fn narrowed<E>(
        mut self,
        add: impl Fn(Options) -> Result<Options, E>,
    ) -> Result<Option<Self>, E> {
        fn differ<T: PartialEq>(own: Option<T>, asked: Option<T>) -> bool {
            own.zip(asked).is_some_and(|(own, asked)| own != asked)
        }
        let (own, asked) = (&self.options, add(Options::default())?);
        let permuted = |name: &str| self.permutation.iter().find(|it| it.0 == name);
        let is_other_value = |(name, value): &(String, String)| {
            let number = ["false", "true"].iter().position(|it| it == value);
            let number = number.map(|it| it.to_string());
            permuted(name).is_some_and(|it| it.1 != *value && Some(&it.1) != number.as_ref())
        };
        if differ(own.entry.as_ref(), asked.entry.as_ref())
            || differ(own.stage, asked.stage)
            || asked.hlsl.defines.iter().any(is_other_value)
        {
            return Ok(None);
        }
        // A permutation's own definitions stand, since `false` is not the same as 0 in HLSL.
        let mut options = add(own.clone())?;
        options.hlsl.defines.retain(|it| permuted(&it.0).is_none());
        let kept = own.hlsl.defines.iter().filter(|it| permuted(&it.0).is_some());
        options.hlsl.defines.extend(kept.cloned());
        self.options = options;
        Ok(Some(self))
    }

    /// Makes it write nothing, and still report all that it would have.
    pub fn discard_outputs(&mut self) {
        self.must_link = self.is_linked();
        self.outputs.clear();
    }

    fn is_linked(&self) -> bool {
        self.must_link
            || self.outputs.iter().any(|it| !matches!(it.0, Emit::Ast | Emit::Ir | Emit::Dot))
    }

    pub(crate) fn produce(&self, snapshot: &Snapshot) -> Result<Product, Error> {
        self.make(snapshot).map_err(|error| match (self.warnings, error.kind()) {
            (Warnings::Hide, ErrorKind::Shader) => {
                let errors = error.diagnostics().iter().filter(|it| it.severity == Severity::Error);
                Error::shader(errors.cloned().collect())
            }
            _ => error,
        })
    }

    fn make(&self, snapshot: &Snapshot) -> Result<Product, Error> {
        let Self { source, options, outputs, .. } = self;
        let module = self.is_linked().then(|| snapshot.compile(source, options)).transpose()?;
        let (mut warnings, files) = match &module {
            Some(module) => (module.warnings().to_vec(), module.files().to_vec()),
            None if outputs.is_empty() => (snapshot.check(source, options)?, Vec::new()),
            None => (snapshot.check(source, options)?, snapshot.files(source, options)?),
        };
        match self.warnings {
            Warnings::Hide => warnings.clear(),
            Warnings::Error if warnings.iter().any(|it| it.severity == Severity::Warning) => {
                for warning in warnings.iter_mut().filter(|it| it.severity == Severity::Warning) {
                    warning.severity = Severity::Error;
                    warning
                        .help
                        .get_or_insert_with(|| "the options make this warning an error".to_owned());
                }
                return Err(Error::shader(warnings));
            }
            _ => {}
        }
        let contents = outputs.iter().map(|&(emit, _)| match KINDS[emit as usize].3 {
            Some(view) => snapshot.view(source, options, view).map(String::into_bytes),
            None => Ok(module.as_ref().map(|it| it.to_bytes()).unwrap_or_default()),
        });
        Ok(Product { contents: contents.collect::<Result<_, _>>()?, warnings, files })
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &*self.variant {
            "" => self.source.display().fmt(f),
            variant => write!(f, "{} ({variant})", self.source.display()),
        }
    }
}
