//! Checks one entity in one pass, evaluating constants and building the typed form as it goes.

mod access;
mod attributes;
mod blocks;
mod calls;
mod casts;
mod constructors;
mod expressions;
mod functions;
mod guards;
mod intrinsics;
mod limits;
mod locals;
mod lookup;
mod member_lookup;
mod namespaces;
mod operand;
mod operators;
mod overloads;
mod parts;
mod places;
mod probe;
mod ray_queries;
mod records;
mod resources;
mod scopes;
mod stage;
mod statements;
mod templates;
mod types;
mod usings;
mod variables;

use std::sync::LazyLock;

use relight_syntax::hlsl::ast::{self, DeclId, DeclKind};
use rustc_hash::FxHashMap;
use salsa::SalsaValue;
use smol_str::{SmolStr, format_smolstr};

pub(super) use self::intrinsics::{intrinsic_names, intrinsic_signatures, method_signatures};
pub(super) use self::limits::{MAX_INSTANCE_DEPTH, MAX_INSTANCES, too_many_instances};
use self::operand::{Operand, Source, Special};
pub(super) use self::probe::{Probe, Setting, Target};
pub(super) use self::resources::has_coherent_reference;
pub(super) use self::scopes::{definition, members};
use super::entity::{Key, Written};
use super::names::path_text;
use super::resolved::{Resolved, resolve};
use super::symbol::{Stages, Symbol};
use super::ty::Ty;
use super::{Config, Entity, Unit};
use crate::{Block, Body, Code, Db, Diagnostic, Meaning, Mode, Severity, Value, report};

/// What an entity's code asks of others, or of the stage that runs it.
#[derive(Clone, Debug, PartialEq, Eq, SalsaValue)]
pub(super) enum Use<'db> {
    Call(Entity<'db>),
    /// A static variable that code must set before the entry point runs.
    Static(Entity<'db>),
    /// Something that no walk of the unit's own declarations would find, such as an instance.
    Declaration(Entity<'db>),
    /// With the words for what needs them.
    Stages(Stages, SmolStr),
    /// An error only if an entry point reaches it.
    Unsupported(&'static str),
    /// The inputs or outputs of this wrapper.
    Interface(Entity<'db>),
    /// The argument at this index of a call, which is wrong if the callee does a certain thing to it.
    Argument(Entity<'db>, u32, Forbidden),
    Derivatives,
    OrderedView,
    Mode(Mode),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(super) enum Forbidden {
    /// The argument is read-only.
    Write,
    /// The argument is a copy, which other invocations do not see.
    Atomic,
}

#[derive(Debug, PartialEq, Eq, SalsaValue)]
pub(super) struct Declaration<'db> {
    pub symbol: Symbol<'db>,
    pub meaning: Meaning<'db>,
    pub diagnostics: Vec<Diagnostic>,
    /// Each with its token.
    pub uses: Vec<(Use<'db>, u32)>,
}

type Outcome<'db> = (Symbol<'db>, Meaning<'db>);

const INVALID: Outcome = (Symbol::Invalid, Meaning::Invalid);

/// Checks all of an entity but a function's body, and so absorbs edits to that body.
#[salsa::tracked(cycle_result = circular)]
pub(super) fn declaration<'db>(db: &'db dyn Db, entity: Entity<'db>) -> Declaration<'db> {
    let mut checker = Checker::new(db, entity);
    let (symbol, meaning) = limits::within_limits(db, || checker.entity()).unwrap_or_else(|| {
        checker.past_limits();
        INVALID
    });
    Declaration { symbol, meaning, diagnostics: checker.diagnostics, uses: checker.uses }
}

fn circular<'db>(db: &'db dyn Db, _: salsa::Id, entity: Entity<'db>) -> Declaration<'db> {
    let message = format!("`{}` is defined in terms of itself", entity.name(db));
    let diagnostics = vec![Diagnostic::error(Code::Recursion, entity.name_site(db), message)];
    Declaration {
        symbol: Symbol::Invalid,
        meaning: Meaning::Invalid,
        diagnostics,
        uses: Vec::new(),
    }
}

#[derive(Debug, Default, PartialEq, Eq, SalsaValue)]
pub(super) struct CheckedBody<'db> {
    pub body: Body<'db>,
    pub diagnostics: Vec<Diagnostic>,
    pub uses: Vec<(Use<'db>, u32)>,
    pub discards: bool,
    /// Parts are missing, because of errors here or in what it uses.
    pub is_incomplete: bool,
    /// The function is declared and never defined.
    pub is_missing: bool,
}

/// Depends on the declarations of what the body names, and on no other body.
#[salsa::tracked]
pub(super) fn check_body<'db>(db: &'db dyn Db, entity: Entity<'db>) -> CheckedBody<'db> {
    let mut checker = Checker::new(db, entity);
    limits::start_body();
    let mut is_missing = !checker.body_of_entity();
    if checker.assigns_to_resource {
        checker = Checker { copies_resources: true, ..Checker::new(db, entity) };
        is_missing = !checker.body_of_entity();
    }
    checker.flush();
    let Checker { mut body, block, diagnostics, uses, discards, is_incomplete, .. } = checker;
    body.block = block;
    CheckedBody { body, diagnostics, uses, discards, is_incomplete, is_missing }
}

struct Checker<'db> {
    db: &'db dyn Db,
    unit: Unit,
    config: &'db Config,
    entity: Entity<'db>,
    /// The written declaration whose syntax and scope are in use.
    home: Option<&'db Written<'db>>,
    scope: Entity<'db>,
    ast: &'db ast::Item,
    resolved: &'db Resolved<'db>,
    namespace: SmolStr,
    /// What is being checked, for diagnostics and for the origins of expressions.
    token: u32,
    diagnostics: Vec<Diagnostic>,
    uses: Vec<(Use<'db>, u32)>,
    is_incomplete: bool,
    body: Body<'db>,
    /// The statements so far of the innermost block. Expressions from `flushed` on are in none yet.
    block: Block,
    flushed: u32,
    flow: statements::Flow<'db>,
    discards: bool,
    /// The values of constant operands. Only those that run-time code uses reach the body.
    values: Vec<Value>,
    specials: Vec<Special<'db>>,
    locals: FxHashMap<DeclId, Operand<'db>>,
    this: Option<Operand<'db>>,
    /// That of the entry point, once its inputs or outputs have been named.
    interface: Option<&'db stage::Interface<'db>>,
    /// Names whose declaration is under way: an enum's enumerators so far, or a local in its own initializer.
    unfinished: FxHashMap<&'db str, Operand<'db>>,
    /// What has been tried as a type in vain. Trying again would double the work at each level.
    not_types: rustc_hash::FxHashSet<ast::NodeId>,
    /// A local that was taken for another name of a resource may have been passed as `out`.
    assigns_to_resource: bool,
    /// For the second try that follows, in which such locals are variables.
    copies_resources: bool,
    /// Inside an expression that must be a constant.
    wants_constant: bool,
    /// While a struct's bases are being found, its members are not in scope yet.
    ignores_own_members: bool,
    /// The last declaration, other than a function, that a name was found to mean. An editor asks.
    named: Option<Entity<'db>>,
}

impl<'db> Checker<'db> {
    fn new(db: &'db dyn Db, entity: Entity<'db>) -> Self {
        static NO_SYNTAX: LazyLock<ast::Item> = LazyLock::new(ast::Item::default);
        static NO_NAMES: LazyLock<Resolved> = LazyLock::new(Resolved::default);
        let scope = match *entity.key(db) {
            Key::Wrapper(owner, ..) | Key::Default(owner, _) => owner,
            Key::Initializer(owner) => definition(db, owner).unwrap_or(owner),
            _ => entity,
        };
        let (unit, home) = (entity.unit(db), scope.written(db));
        let (ast, resolved) =
            home.map_or((&*NO_SYNTAX, &*NO_NAMES), |it| (it.item.ast(db), resolve(db, it.item)));
        let namespace = home.map_or(SmolStr::default(), |it| match ast[it.decl].scope.get() {
            Some(outer) => format_smolstr!("{}{}", it.item.namespace(db), path_text(ast, outer)),
            None => it.item.namespace(db).clone(),
        });
        Self {
            db,
            unit,
            config: unit.config(db),
            entity,
            home,
            scope,
            ast,
            resolved,
            namespace,
            token: home.map_or(u32::MAX, |it| ast[it.decl].token),
            diagnostics: Vec::new(),
            uses: Vec::new(),
            is_incomplete: false,
            body: Body::default(),
            block: Block::default(),
            flushed: 0,
            flow: statements::Flow::default(),
            discards: false,
            values: Vec::new(),
            specials: Vec::new(),
            locals: FxHashMap::default(),
            this: None,
            interface: None,
            unfinished: FxHashMap::default(),
            not_types: Default::default(),
            assigns_to_resource: false,
            copies_resources: false,
            wants_constant: false,
            ignores_own_members: false,
            named: None,
        }
    }

    fn entity(&mut self) -> Outcome<'db> {
        match self.entity.key(self.db) {
            Key::Written(written) => self.written(&self.ast[written.decl]),
            &Key::Wrapper(function, stage, _) => self.wrapper(function, stage),
            &Key::Initializer(variable) => self.made_function(
                format_smolstr!("{}.init", variable.name(self.db)),
                &[],
                Ty::Void,
            ),
            &Key::Default(_, parameter) => self.default_argument(parameter),
            Key::Globals(_) => self.globals(),
            Key::Append(_, Ty::Void) => {
                self.made_function("RestartStrip".into(), &[Ty::UINT], Ty::Void)
            }
            &Key::Append(_, vertex) => {
                self.made_function("Append".into(), &[Ty::UINT, vertex], Ty::Void)
            }
            Key::Variable(_, global) => (Symbol::Invalid, Meaning::Global((**global).clone())),
            Key::Instruction(_, instruction, params) => {
                (Symbol::Invalid, functions::native(instruction, params))
            }
            Key::Unit(_) | Key::Heap(..) => INVALID,
        }
    }

    fn written(&mut self, decl: &'db ast::Decl) -> Outcome<'db> {
        if decl.parameters.as_ref().is_some_and(|it| !it.is_empty())
            && self.home.is_some_and(|it| it.args.is_none())
        {
            return INVALID;
        }
        match decl.kind {
            DeclKind::Variable => self.variable(decl),
            DeclKind::Function => self.function(decl),
            DeclKind::Struct => self.record(decl),
            DeclKind::Enum => self.enumeration(decl),
            DeclKind::Enumerator => self.enumerator(decl),
            DeclKind::Alias => self.alias(decl),
            DeclKind::ConstantBuffer | DeclKind::TextureBuffer => self.buffer_block(decl),
            DeclKind::Assertion => {
                self.assertion(decl);
                INVALID
            }
            DeclKind::UsingNamespace | DeclKind::UsingName => {
                self.check_using(decl);
                INVALID
            }
            DeclKind::TypeParameter | DeclKind::ValueParameter => INVALID,
        }
    }

    /// Returns whether it has one.
    fn body_of_entity(&mut self) -> bool {
        match *self.entity.key(self.db) {
            Key::Written(_) => return self.function_body(),
            Key::Wrapper(_, stage, _) => self.wrapper_body(stage),
            Key::Initializer(variable) => self.initializer_body(variable),
            Key::Default(_, parameter) => self.default_body(parameter),
            Key::Append(owner, vertex) => self.append_body(owner, vertex),
            _ => {}
        }
        true
    }

    #[cold]
    fn error_at(&mut self, code: Code, token: u32, message: impl Into<String>) -> &mut Diagnostic {
        self.is_incomplete = true;
        report(&mut self.diagnostics, code, self.scope.site(token), message)
    }

    #[cold]
    fn error(&mut self, code: Code, message: impl Into<String>) -> &mut Diagnostic {
        self.error_at(code, self.token, message)
    }

    #[cold]
    fn warn(&mut self, code: Code, token: u32, message: impl Into<String>) -> &mut Diagnostic {
        let warning = report(&mut self.diagnostics, code, self.scope.site(token), message);
        warning.severity = Severity::Warning;
        warning
    }

    /// Reports an error, and returns an operand that causes no more.
    #[cold]
    fn fail(&mut self, code: Code, message: impl Into<String>) -> Operand<'db> {
        self.error(code, message);
        self.poison()
    }

    #[cold]
    fn unsupported(&mut self, feature: &str) -> Operand<'db> {
        self.fail(Code::Unsupported, format!("relight does not support {feature}"))
    }

    #[cold]
    fn poison(&mut self) -> Operand<'db> {
        self.is_incomplete = true;
        self.operand(Ty::Error, Source::Nothing)
    }

    fn note_use(&mut self, used: Use<'db>) {
        if self.uses.last().is_none_or(|last| last.0 != used) {
            self.uses.push((used, self.token));
        }
    }

    fn name(&self, ty: Ty<'db>) -> String {
        ty.display(self.db)
    }
}
