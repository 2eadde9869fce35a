//! Joins fragments into a module, numbering ids in the order in which they are first needed.

mod constants;
mod entry_points;
mod globals;
mod modules;
mod section;
mod types;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

use relight_hir::overrides::Fixed;
use relight_hir::{Code, Db, Decl, Diagnostic, Scalar, Site, Type, report};
use relight_lower::{Instance, Settings};
use rspirv::spirv::{self, AddressingModel, Capability, MemoryModel, Op as S};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use self::globals::is_wrapped;
pub use self::modules::Modules;
use self::modules::Slot;
use self::section::Section;
use self::types::Form;
use crate::Target;
use crate::fragment::{Fragment, NUMERIC_TYPES, Need, OWN_ID, fragment};

/// SPIR-V's limit.
const MAX_ID: u32 = 4_194_303;

/// Everything that decides a module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    pub entries: Vec<Decl>,
    pub target: Target,
    pub settings: Settings,
    pub strip: bool,
    pub fixed: Fixed,
    pub spec_ids: Vec<(Decl, u32)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linked {
    pub words: Arc<Vec<u32>>,
    /// A hash of all that a host must match: entry points, inputs, outputs, resources with their
    /// layouts, and specialization constants.
    pub interface: u64,
}

/// Runs again when any of its fragments changes, and takes one linear pass over them.
#[salsa::tracked(no_eq)]
fn link_module(db: &dyn Db, slot: Slot) -> Result<Linked, Vec<Diagnostic>> {
    let request = slot.request(db);
    let mut linker = Linker {
        db,
        request,
        state: State { next_id: 1, ..State::default() },
        numeric: [0; NUMERIC_TYPES],
    };
    linker.state.scalars.reserve(56);
    linker.state.interned.reserve(56);
    linker.state.resolved.reserve(256);
    linker.require(Capability::Shader, None);
    for &decl in &request.entries {
        linker.function(Instance::entry_point(db, decl, request.settings, &request.fixed));
    }
    // The list grows as calls are found, so a caller always comes before its callees.
    let mut next = 0;
    while next < linker.state.functions.len() {
        linker.resolve_needs(next);
        next += 1;
    }
    if linker.state.errors.is_empty() {
        linker.entry_points();
    }
    linker.finish()
}

struct Linker<'db> {
    db: &'db dyn Db,
    request: &'db Request,
    state: State<'db>,
    numeric: [u32; NUMERIC_TYPES],
}

#[derive(Default)]
struct State<'db> {
    next_id: u32,
    capabilities: Vec<Capability>,
    extended_instructions: Option<u32>,
    entry_points: Section,
    modes: Section,
    names: Section,
    annotations: Section,
    /// Types, constants and global variables.
    declarations: Section,
    /// Scalar constants, by their type and bits.
    scalars: FxHashMap<(Scalar, u64), u32>,
    /// Other declarations that are known by their words alone.
    interned: FxHashMap<(u64, u64, u64), u32>,
    interned_long: FxHashMap<(u64, Vec<u32>), u32>,
    aggregates: FxHashMap<(Type<'db>, Form), u32>,
    /// Large constants, by their type's id and their address.
    tables: FxHashMap<(u32, usize), u32>,
    /// Global variables and specialization constants.
    declared: FxHashMap<Decl, u32>,
    discard_flag: Option<u32>,
    functions: Vec<Placed<'db>>,
    function_indices: FxHashMap<Instance<'db>, usize>,
    /// The ids for the needs of all functions, end to end.
    resolved: Vec<u32>,
    layout_hashes: FxHashMap<Type<'db>, u64>,
    interface: u64,
    errors: Vec<Diagnostic>,
}

#[derive(Clone, Copy)]
struct Placed<'db> {
    instance: Instance<'db>,
    fragment: &'db Fragment<'db>,
    /// The first of the function's own ids.
    base: u32,
    /// Where its needs start in `resolved`.
    needs: usize,
}

impl<'db> Linker<'db> {
    fn fresh(&mut self) -> u32 {
        self.state.next_id += 1;
        self.state.next_id - 1
    }

    fn error(
        &mut self,
        code: Code,
        site: impl Into<Option<Site>>,
        message: String,
    ) -> &mut Diagnostic {
        report(&mut self.state.errors, code, site, message)
    }

    fn require(&mut self, capability: Capability, user: Option<Decl>) {
        use Capability as C;
        if self.state.capabilities.contains(&capability) {
            return;
        }
        let is_subgroup = |it: C| {
            (C::GroupNonUniform as u32..=C::GroupNonUniformQuad as u32).contains(&(it as u32))
        };
        if is_subgroup(capability)
            && self.request.target == Target::Vulkan1_0
            && !self.state.capabilities.iter().any(|&it| is_subgroup(it))
        {
            let site = user.map(|decl| decl.site(self.db));
            self.error(
                Code::Target,
                site,
                "this uses subgroups, which Vulkan 1.0 lacks".to_owned(),
            )
            .help("pass `--target-env vulkan1.1` or later");
        }
        self.state.capabilities.push(capability);
    }

    fn name(&mut self, id: u32, name: &str) {
        if !self.request.strip {
            self.state.names.with_string(S::Name, &[id], name, &[]);
        }
    }

    /// Returns the function's id, and places it if it is new.
    fn function(&mut self, instance: Instance<'db>) -> u32 {
        let state = &mut self.state;
        let index = *state.function_indices.entry(instance).or_insert_with(|| {
            let fragment = fragment(self.db, instance);
            state.functions.push(Placed { instance, fragment, base: state.next_id, needs: 0 });
            state.next_id = state.next_id.saturating_add(fragment.id_count).min(2 * MAX_ID);
            state.functions.len() - 1
        });
        state.functions[index].base + OWN_ID
    }

    fn resolve_needs(&mut self, index: usize) {
        let start = self.state.resolved.len();
        self.state.functions[index].needs = start;
        let Placed { instance, fragment, base, .. } = self.state.functions[index];
        if let Some(limit) = fragment.exceeded {
            let site = instance.decl(self.db).site(self.db);
            self.error(Code::Limit, site, format!("this function goes past the limit of {limit}"));
        }
        // Past the limit the module is lost, and calls that multiply instances must not go on.
        if self.state.next_id > MAX_ID {
            return;
        }
        for need in &fragment.needs {
            let id = match need {
                Need::Type(ty) => self.type_id(*ty, Form::Plain),
                Need::Pointer(space, ty) => self.pointer_type(*space, *ty),
                Need::SampledImage(ty) => {
                    let image = self.type_id(*ty, Form::Plain);
                    self.intern_type(S::TypeSampledImage, &[image])
                }
                Need::Signature(types) => {
                    let types: SmallVec<[_; 6]> =
                        types.iter().map(|&it| self.state.resolved[start + it as usize]).collect();
                    self.intern_type(S::TypeFunction, &types)
                }
                Need::Scalar(scalar, bits) => self.scalar_bits(*scalar, *bits),
                Need::Composite(ty, value) => self.constant(*ty, value),
                Need::Override(decl) => self.spec_constant(*decl),
                Need::Global(decl, ty) => self.global(*decl, *ty),
                Need::DiscardFlag => self.discard_flag(),
                Need::Function(callee) => self.function(*callee),
                Need::ExtendedInstructions => {
                    let id = self.state.extended_instructions.unwrap_or_else(|| self.fresh());
                    *self.state.extended_instructions.insert(id)
                }
                Need::Capability(capability) => {
                    self.require(*capability, Some(instance.decl(self.db)));
                    0
                }
            };
            self.state.resolved.push(id);
        }
        fragment.names.iter().for_each(|(id, name)| self.name(base + id, name));
    }

    fn finish(mut self) -> Result<Linked, Vec<Diagnostic>> {
        let state = &self.state;
        if state.next_id > MAX_ID {
            self.error(
                Code::Limit,
                None,
                format!("the module needs more than SPIR-V's {MAX_ID} ids"),
            );
        } else if [&state.entry_points, &state.names, &state.declarations]
            .iter()
            .any(|it| it.overflowed)
        {
            self.error(
                Code::Limit,
                None,
                "a name, constant or interface is too long for one SPIR-V instruction".into(),
            );
        }
        let (target, state) = (self.request.target, self.state);
        if !state.errors.is_empty() {
            return Err(state.errors);
        }
        let sections = [
            &state.entry_points,
            &state.modes,
            &state.names,
            &state.annotations,
            &state.declarations,
        ];
        let code = state.functions.iter().map(|it| &it.fragment.words);
        let size: usize = sections.iter().map(|it| &it.words).chain(code).map(Vec::len).sum();

        let mut module = Section { words: Vec::with_capacity(size + 64), overflowed: false };
        module.words.extend([spirv::MAGIC_NUMBER, target.version(), 0, state.next_id, 0]);
        state
            .capabilities
            .iter()
            .for_each(|&capability| module.push(S::Capability, &[capability as u32]));
        let uses_16_bit_storage = [
            Capability::StorageBuffer16BitAccess,
            Capability::UniformAndStorageBuffer16BitAccess,
            Capability::StoragePushConstant16,
        ];
        if target == Target::Vulkan1_0
            && uses_16_bit_storage.iter().any(|it| state.capabilities.contains(it))
        {
            module.with_string(S::Extension, &[], "SPV_KHR_16bit_storage", &[]);
        }
        state
            .extended_instructions
            .inspect(|&id| module.with_string(S::ExtInstImport, &[id], "GLSL.std.450", &[]));
        module
            .push(S::MemoryModel, &[AddressingModel::Logical as u32, MemoryModel::GLSL450 as u32]);

        let mut words = module.words;
        sections.iter().for_each(|section| words.extend_from_slice(&section.words));
        for function in &state.functions {
            function.relocate(&state.resolved[function.needs..], &mut words);
        }
        Ok(Linked { words: Arc::new(words), interface: state.interface })
    }
}

/// The same in every `Compiler`, as long as `fact` holds no database id.
fn stable_hash(fact: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(fact)
}

impl Placed<'_> {
    fn relocate(&self, needs: &[u32], out: &mut Vec<u32>) {
        let start = out.len();
        let (words, base) = (self.fragment.words.iter().zip(&self.fragment.is_own), self.base);
        out.extend(words.map(|(&word, &is_own)| word + if is_own { base } else { 0 }));
        let words = &mut out[start..];
        for &position in &self.fragment.need_positions {
            let word = &mut words[position as usize];
            *word = needs[*word as usize];
        }
    }
}
