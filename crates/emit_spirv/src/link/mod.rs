//! Joins fragments into a module, numbering ids in the order in which they are first needed.

mod bindings;
mod constants;
mod entry_points;
mod globals;
mod modules;
mod reflect;
mod requirements;
mod section;
mod types;
mod usage;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

use relight_hir::bindings::Claim;
use relight_hir::overrides::Fixed;
use relight_hir::{Code, Db, Decl, Diagnostic, Scalar, Site, Stage, Type, report};
use relight_lower::{Budget, Instance, Settings};
use rspirv::spirv::{self, AddressingModel, Capability, MemoryModel, Op as S};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

pub(crate) use self::globals::is_wrapped;
pub use self::modules::Modules;
use self::modules::Slot;
pub(crate) use self::section::{Section, instructions};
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
    pub claims: Vec<Claim>,
    pub keep_unused_resources: bool,
    /// If not empty, the only extensions that the module may use. `KHR` stands for all of those.
    pub extensions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linked {
    pub words: Arc<Vec<u32>>,
    /// A hash of all that a host must match: entry points, inputs, outputs, resources with their
    /// layouts, and specialization constants.
    pub interface: u64,
    pub warnings: Vec<Diagnostic>,
    /// For debug information: where instructions start, in order, and what each came from.
    pub origins: Vec<(u32, Site)>,
}

/// Runs again when any of its fragments changes, and takes one linear pass over them.
#[salsa::tracked(no_eq)]
fn link_module(db: &dyn Db, slot: Slot) -> Result<Linked, Vec<Diagnostic>> {
    link(db, slot.request(db)).finish()
}

/// Settles everything about a module but the order of its words.
fn link<'db>(db: &'db dyn Db, request: &'db Request) -> Linker<'db> {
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
    while next < linker.state.functions.len() && !linker.state.is_over_budget {
        linker.resolve_needs(next);
        next += 1;
    }
    if linker.state.errors.is_empty() && linker.state.next_id <= MAX_ID {
        linker.entry_points();
        linker.settle_bindings();
        linker.add_extensions();
    }
    linker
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
    extensions: Vec<SmolStr>,
    /// Lists of capabilities of which one is needed.
    alternatives: Vec<Vec<Capability>>,
    imports: Section,
    strings: Section,
    /// Imports and strings, by their opcode and text.
    texts: FxHashMap<(S, SmolStr), u32>,
    /// The resources whose bindings come from claims, each with its id.
    unbound: Vec<(Decl, u32)>,
    /// The inputs and outputs that have been decorated.
    decorated: rustc_hash::FxHashSet<u32>,
    warnings: Vec<Diagnostic>,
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
    /// Global variables and specialization constants. Each stage has its own inputs and outputs, as
    /// it decorates them in its own way.
    declared: FxHashMap<(Decl, Option<Stage>), u32>,
    variable_count: u32,
    budget: Budget,
    is_over_budget: bool,
    discard_flag: Option<u32>,
    functions: Vec<Placed<'db>>,
    function_indices: FxHashMap<Instance<'db>, usize>,
    /// The ids for the needs of all functions, end to end.
    resolved: Vec<u32>,
    layout_hashes: FxHashMap<(Type<'db>, relight_hir::layout::Rules), u64>,
    interface: u64,
    errors: Vec<Diagnostic>,
}

impl State<'_> {
    /// Those between the memory model and the functions, in order.
    fn sections(&self) -> [&Section; 6] {
        [
            &self.entry_points,
            &self.modes,
            &self.strings,
            &self.names,
            &self.annotations,
            &self.declarations,
        ]
    }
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

    fn text(&mut self, opcode: S, text: &SmolStr) -> u32 {
        if let Some(&id) = self.state.texts.get(&(opcode, text.clone())) {
            return id;
        }
        let id = self.fresh();
        let section =
            if opcode == S::String { &mut self.state.strings } else { &mut self.state.imports };
        section.with_string(opcode, &[id], text, &[]);
        self.state.texts.insert((opcode, text.clone()), id);
        id
    }

    fn name(&mut self, id: u32, name: &str) {
        if !self.request.strip {
            self.state.names.with_string(S::Name, &[id], name, &[]);
        }
    }

    /// Returns the function's id, and places it if it is new.
    fn function(&mut self, instance: Instance<'db>) -> u32 {
        let state = &mut self.state;
        // The module is lost, and each function can be as costly as those that used it up.
        if state.is_over_budget {
            return 0;
        }
        let known = state.functions.len();
        let index = *state.function_indices.entry(instance).or_insert_with(|| {
            let fragment = fragment(self.db, instance);
            state.functions.push(Placed { instance, fragment, base: state.next_id, needs: 0 });
            state.next_id = state.next_id.saturating_add(fragment.id_count).min(2 * MAX_ID);
            state.functions.len() - 1
        });
        let (cost, all) = (state.functions[index].fragment.cost, state.functions.iter());
        if index == known
            && let Err(error) = state.budget.spend(self.db, cost, all.map(|it| it.instance))
        {
            state.errors.push(error);
            state.is_over_budget = true;
        }
        state.functions[index].base + OWN_ID
    }

    fn resolve_needs(&mut self, index: usize) {
        let start = self.state.resolved.len();
        self.state.functions[index].needs = start;
        let Placed { instance, fragment, base, .. } = self.state.functions[index];
        if let Some((code, reason)) = fragment.failure {
            let site = instance.decl(self.db).site(self.db);
            self.error(code, site, format!("this function {reason}"));
        }
        // Past the limit the module is lost, and calls that multiply instances must not go on.
        if self.state.next_id > MAX_ID {
            return;
        }
        for need in &fragment.needs {
            let id = match need {
                Need::Type(ty) => self.type_id(*ty, Form::Plain),
                Need::Pointer(space, ty) => self.pointer_type(*space, *ty),
                Need::BlockPointer(decl) => {
                    let global = decl.global(self.db);
                    let block = self.descriptor_type(global, global.contents(self.db));
                    self.pointer_to(global.memory.space, block)
                }
                Need::Signature(types) => {
                    let types: SmallVec<_, 6> =
                        types.iter().map(|&it| self.state.resolved[start + it as usize]).collect();
                    self.intern_type(S::TypeFunction, &types)
                }
                Need::Scalar(scalar, bits) => self.scalar_bits(*scalar, *bits),
                Need::Composite(ty, value) => self.constant(*ty, value),
                Need::Override(decl) => self.spec_constant(*decl),
                Need::Global(decl, ty) => {
                    self.global(*decl, instance.stage_of(self.db, *decl), *ty)
                }
                Need::DiscardFlag => self.discard_flag(),
                Need::Function(callee) => self.function(*callee),
                Need::InstructionSet(name) => self.text(S::ExtInstImport, name),
                Need::Text(text) => self.text(S::String, text),
                Need::Opcode(opcode) => {
                    self.require_one_of(
                        rspirv::grammar::INSTRUCTION_TABLE.get(*opcode).capabilities,
                    );
                    0
                }
                Need::MeshOutputs(counts) => {
                    self.check_mesh_outputs(*counts, instance.decl(self.db));
                    0
                }
                Need::Extension(name) => {
                    self.extension(name);
                    0
                }
                Need::Capability(capability) => {
                    self.require(*capability, Some(instance.decl(self.db)));
                    0
                }
            };
            self.state.resolved.push(id);
        }
        fragment
            .decorations
            .iter()
            .for_each(|&(id, it)| self.state.annotations.decorate(base + id, it, &[]));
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
        } else if state.sections().iter().chain([&&state.imports]).any(|it| it.overflowed)
            || state.extensions.iter().any(|it| it.len() >= 4 * 0xFFFE)
        {
            self.error(
                Code::Limit,
                None,
                "a name, constant or interface goes past the limit of 65,535 words in one instruction".into(),
            );
        }
        let (target, state) = (self.request.target, self.state);
        if !state.errors.is_empty() {
            return Err(state.errors);
        }
        let sections = state.sections();
        let code = state.functions.iter().map(|it| &it.fragment.words);
        let size: usize = sections.iter().map(|it| &it.words).chain(code).map(Vec::len).sum();

        let mut module = Section { words: Vec::with_capacity(size + 64), overflowed: false };
        module.words.extend([spirv::MAGIC_NUMBER, target.version(), 0, state.next_id, 0]);
        state
            .capabilities
            .iter()
            .for_each(|&capability| module.push(S::Capability, &[capability as u32]));
        state.extensions.iter().for_each(|name| module.with_string(S::Extension, &[], name, &[]));
        module.words.extend(&state.imports.words);
        let has_addresses =
            state.capabilities.contains(&Capability::PhysicalStorageBufferAddresses);
        let addressing = if has_addresses {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        };
        module.push(S::MemoryModel, &[addressing as u32, MemoryModel::GLSL450 as u32]);

        let mut words = module.words;
        sections.iter().for_each(|section| words.extend_from_slice(&section.words));
        let mut origins = Vec::new();
        for function in &state.functions {
            if self.request.settings.debug_info {
                let (start, decl) = (words.len() as u32, function.instance.decl(self.db));
                origins.push((start, decl.site(self.db)));
                let inside = function.fragment.origins.iter();
                origins.extend(inside.map(|&(at, node)| (start + at, Site { decl, node })));
            }
            function.relocate(&state.resolved[function.needs..], &mut words);
        }
        Ok(Linked {
            words: Arc::new(words),
            interface: state.interface,
            warnings: state.warnings,
            origins,
        })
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
