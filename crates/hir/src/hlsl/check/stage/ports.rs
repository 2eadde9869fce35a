//! An entry point's interface: where each parameter comes from or goes.

use relight_syntax::hlsl::ast::{List, Modifiers};
use rustc_hash::FxHashSet;
use salsa::SalsaValue;

use super::leaves::{Flattener, Leaf, Slot};
use super::semantics::Point;
use crate::hlsl::check::{Checker, definition};
use crate::hlsl::entity::Key;
use crate::hlsl::names::{enclosing, scope};
use crate::hlsl::objects::ObjectKind;
use crate::hlsl::symbol::{Parameter, Passing, Signature, Symbol};
use crate::hlsl::ty::{Patch, Ty};
use crate::hlsl::{Entity, Unit};
use crate::{Builtin, Code, Db, Diagnostic, Global, Memory, Mode, ModeKind, Space, Stage};

#[derive(Clone, Debug, PartialEq, Eq, SalsaValue)]
pub(in crate::hlsl) enum Port<'db> {
    /// What it is read from, and written to.
    Plain(Slot, Slot),
    /// An array, with an element for each vertex.
    Vertices(Slot),
    /// With its number, and the type of its vertices.
    Stream(Slot, u32, Ty<'db>),
    MeshOutput(Slot),
    /// A payload, which is passed as it is.
    Variable(Entity<'db>),
}

/// A function that the wrapper calls.
#[derive(Debug, PartialEq, Eq, SalsaValue)]
pub(in crate::hlsl) struct Phase<'db> {
    pub function: Entity<'db>,
    pub ports: Vec<Port<'db>>,
    pub result: Slot,
}

#[derive(Debug, Default, PartialEq, Eq, SalsaValue)]
pub(in crate::hlsl) struct Interface<'db> {
    pub leaves: Vec<Leaf<'db>>,
    /// The entry point, and then a hull shader's patch-constant function.
    pub phases: Vec<Phase<'db>>,
    pub modes: Vec<Mode>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Whether a function may lead to `GetAttributeAtVertex`. It goes by names, as checking a body needs
/// the interface.
#[salsa::tracked(returns(copy))]
fn reads_single_vertices<'db>(db: &'db dyn Db, unit: Unit, function: Entity<'db>) -> bool {
    let (scope, mut seen, mut pending) = (scope(db, unit), FxHashSet::default(), vec![function]);
    let mut items = FxHashSet::default();
    while let Some(entity) = pending.pop() {
        let Some(home) = entity.written(db).filter(|it| items.insert(it.item)) else { continue };
        for name in home.item.ast(db).names().filter(|&it| seen.insert(it)) {
            if name == "GetAttributeAtVertex" {
                return true;
            }
            pending.extend(scope.named(name).filter_map(|it| it.1.entity));
        }
    }
    false
}

/// Absorbs edits to the entry point's body.
#[salsa::tracked]
pub(super) fn interface<'db>(db: &'db dyn Db, wrapper: Entity<'db>) -> Interface<'db> {
    let (&Key::Wrapper(function, stage, _), checker) = (wrapper.key(db), Checker::new(db, wrapper))
    else {
        return Interface::default();
    };
    let Some((_, decl)) = function.syntax(db) else { return Interface::default() };
    let flattener = Flattener::new(
        db,
        checker.config,
        stage == Stage::Fragment && reads_single_vertices(db, checker.unit, function),
    );
    let mut builder = Builder {
        checker,
        flattener,
        stage,
        attributes: decl.attributes,
        modes: Vec::new(),
        phases: Vec::new(),
        patches: [None, None],
        streams: 0,
    };
    builder.read_attributes();
    builder.phase(function);
    if stage == Stage::TessControl
        && let Some(constants) = builder.patch_function()
    {
        builder.phase(constants);
    }
    builder.check_modes();
    let Builder { checker, flattener, mut modes, phases, .. } = builder;
    // Entry points with equal variables share them, and so can share functions that use them.
    let (leaves, diagnostics) = flattener.finish(checker.unit_entity());
    modes.extend(
        leaves
            .iter()
            .filter(|it| it.variable.decl().global(db).memory.space == Space::Output)
            .flat_map(|it| it.io.output_modes()),
    );
    Interface { leaves, phases, modes, diagnostics: [checker.diagnostics, diagnostics].concat() }
}

pub(super) struct Builder<'db> {
    pub checker: Checker<'db>,
    pub flattener: Flattener<'db>,
    pub stage: Stage,
    pub attributes: List,
    pub modes: Vec<Mode>,
    pub phases: Vec<Phase<'db>>,
    /// A hull shader's input and output patches, which its two functions share.
    pub patches: [Option<(Ty<'db>, Option<u32>, Slot)>; 2],
    pub streams: u32,
}

pub(super) const PRIMITIVES: [(Modifiers, ModeKind, u32); 5] = [
    (Modifiers::POINT, ModeKind::InputPoints, 1),
    (Modifiers::LINE, ModeKind::InputLines, 2),
    (Modifiers::TRIANGLE, ModeKind::Triangles, 3),
    (Modifiers::LINE_ADJACENCY, ModeKind::InputLinesAdjacency, 4),
    (Modifiers::TRIANGLE_ADJACENCY, ModeKind::InputTrianglesAdjacency, 6),
];

impl<'db> Builder<'db> {
    pub(super) fn error(&mut self, message: impl Into<String>) {
        let site = self.checker.scope.name_site(self.checker.db);
        crate::report(&mut self.checker.diagnostics, Code::Interface, site, message);
    }

    fn patch_function(&mut self) -> Option<Entity<'db>> {
        let (db, attribute) = (self.checker.db, self.required("patchconstantfunc")?);
        let name = self.checker.attribute_text(attribute, 0)?;
        let named = scope(db, self.checker.unit).named(&name).map(|it| &it.1);
        let visible = named.filter(|it| {
            enclosing(&self.checker.namespace).any(|outer| it.namespace == outer) && !it.is_template
        });
        let functions = visible
            .filter_map(|it| definition(db, it.entity?))
            .filter(|it| matches!(it.symbol(db), Symbol::Function(_)));
        let found = functions.last();
        if found.is_none() {
            self.checker.error_at(
                Code::UnknownName,
                attribute.token,
                format!("there is no function `{}`", name.escape_debug()),
            );
        }
        found
    }

    fn point(&self, is_output: bool, count: Option<u32>) -> Point {
        Point { stage: self.stage, is_output, count, per_primitive: false, stream: None }
    }

    fn phase(&mut self, function: Entity<'db>) {
        let db = self.checker.db;
        let (Symbol::Function(signature), Some((ast, decl))) =
            (function.symbol(db), function.syntax(db))
        else {
            return;
        };
        // A hull shader writes one control point, of an array of them.
        let count = self
            .given(&[ModeKind::OutputVertices])
            .pop()
            .flatten()
            .filter(|_| self.stage == Stage::TessControl && self.phases.is_empty());
        let outputs = self.point(true, count);
        let result = match signature.result {
            ty if ty == Ty::Void
                || matches!(
                    self.stage,
                    Stage::Vertex | Stage::Fragment | Stage::TessControl | Stage::TessEval
                ) =>
            {
                self.flattener.flatten(outputs, "result", ty, &signature.io)
            }
            _ => self.flattener.error(
                signature.io.site,
                format!("a {} shader returns nothing", self.stage.name()),
            ),
        };
        if count.is_some() {
            self.patches[1] = Some((signature.result, count, result.clone()));
        }
        let names = decl.children.iter().map(|&id| &ast[ast[id].name]);
        let ports = names
            .zip(&signature.params)
            .enumerate()
            .map(|(index, (name, param))| self.port(signature, index, name, param, outputs))
            .collect();
        self.phases.push(Phase { function, ports, result });
    }

    fn port(
        &mut self,
        signature: &Signature<'db>,
        index: usize,
        name: &str,
        param: &'db Parameter<'db>,
        outputs: Point,
    ) -> Port<'db> {
        let (db, ty, io) = (self.checker.db, param.ty, &param.io);
        let (element, length, patch) = if let Ty::Array(it) = ty {
            (it.element(db), it.length(db), it.patch(db))
        } else {
            (ty, None, None)
        };
        let primitive =
            |param: &Parameter| PRIMITIVES.iter().find(|it| param.io.modifiers.contains(it.0));
        let own = primitive(param);
        let refuse = |this: &mut Self, message: &str| {
            Port::Plain(this.flattener.error(io.site, message), Slot::Absent)
        };
        match (self.stage, patch) {
            _ if self.stage.traces_rays() || io.modifiers.contains(Modifiers::PAYLOAD) => self
                .payload(index, name, param)
                .unwrap_or_else(|| refuse(self, "this stage cannot have this parameter")),
            (Stage::Mesh, _)
                if param.passing == Passing::MeshOutput
                    && length.is_some()
                    && io.modifiers.contains(Modifiers::OUT) =>
            {
                self.mesh_output(name, param, element, length)
            }
            _ if param.passing == Passing::MeshOutput => {
                refuse(self, "this must be an `out` array of a mesh shader")
            }
            (Stage::TessControl, Some(patch)) => {
                match self.patches[usize::from(patch == Patch::Output)].clone() {
                    Some((known, count, slot))
                        if (known, count) == (element, length)
                            && (patch == Patch::Input || !self.phases.is_empty()) =>
                    {
                        Port::Vertices(slot)
                    }
                    None if patch == Patch::Input => {
                        let slot =
                            self.flattener.flatten(self.point(false, length), name, element, io);
                        Port::Vertices(self.patches[0].insert((element, length, slot)).2.clone())
                    }
                    _ => refuse(self, "this patch differs from the one that the hull shader has"),
                }
            }
            (Stage::TessEval, Some(_)) => {
                Port::Vertices(self.flattener.flatten(self.point(false, length), name, element, io))
            }
            (Stage::Geometry, _) if own.is_some() || patch.is_none() && length.is_some() => {
                own.inspect(|it| self.mode(it.1, None));
                // Without a primitive the shader has an error of its own.
                let Some(&(.., count)) =
                    own.or_else(|| signature.params.iter().find_map(primitive))
                else {
                    return Port::Plain(Slot::Absent, Slot::Absent);
                };
                if length.unwrap_or(1) != count {
                    return refuse(self, &format!("this primitive has {count} vertices"));
                }
                let point = self.point(false, Some(count));
                Port::Vertices(self.flattener.flatten(point, name, element, io))
            }
            (Stage::Geometry, _)
                if let Ty::Object(stream) = ty
                    && let ObjectKind::Stream(mode) = stream.kind(db) =>
            {
                self.mode(mode, None);
                let has_several = signature
                    .params
                    .iter()
                    .filter(|it| matches!(it.ty.object(db), Some(ObjectKind::Stream(_))))
                    .count()
                    > 1;
                let point = Point { stream: has_several.then_some(self.streams as u8), ..outputs };
                self.streams += 1;
                Port::Stream(
                    self.flattener.flatten(point, name, stream.element(db), io),
                    self.streams - 1,
                    stream.element(db),
                )
            }
            _ if io.modifiers.contains(Modifiers::UNIFORM) && io.semantic.is_none() => refuse(
                self,
                "relight does not support `uniform` parameters of an entry point: make this a global",
            ),
            _ if param.passing != Passing::Value && self.stage.has_workgroups() => {
                refuse(self, "this stage has no outputs of this kind")
            }
            _ => {
                let input = if param.passing == Passing::Out {
                    Slot::Absent
                } else {
                    self.flattener.flatten(self.point(false, None), name, ty, io)
                };
                Port::Plain(
                    input,
                    if matches!(param.passing, Passing::Out | Passing::InOut) {
                        self.flattener.flatten(outputs, name, ty, io)
                    } else {
                        Slot::Absent
                    },
                )
            }
        }
    }

    fn payload(&mut self, index: usize, name: &str, param: &Parameter<'db>) -> Option<Port<'db>> {
        let space = match (self.stage, index) {
            (Stage::Mesh, _) if param.passing == Passing::Borrowed => Space::TaskPayload,
            (Stage::ClosestHit | Stage::AnyHit | Stage::Miss, 0) => Space::IncomingRayPayload,
            (Stage::ClosestHit | Stage::AnyHit, 1) if param.passing == Passing::Value => {
                Space::HitAttribute
            }
            (Stage::Callable, 0) => Space::IncomingCallableData,
            _ => return None,
        };
        let (db, memory) = (self.checker.db, Memory { space, ..Memory::FUNCTION });
        (!param.ty.holds_resource(db)).then(|| {
            Port::Variable(
                self.checker
                    .entity
                    .variable(db, Global::new(name.into(), param.ty.lowered(db), memory)),
            )
        })
    }

    fn mesh_output(
        &mut self,
        name: &str,
        param: &'db Parameter<'db>,
        element: Ty<'db>,
        count: Option<u32>,
    ) -> Port<'db> {
        let has = |modifier| param.io.modifiers.contains(modifier);
        self.mode(
            if has(Modifiers::VERTICES) {
                ModeKind::OutputVertices
            } else {
                ModeKind::OutputPrimitives
            },
            count,
        );
        let point = Point { per_primitive: has(Modifiers::PRIMITIVES), ..self.point(true, count) };
        if !has(Modifiers::INDICES) {
            return Port::MeshOutput(self.flattener.flatten(point, name, element, &param.io));
        }
        let kinds = [
            (ModeKind::OutputPoints, Builtin::PointIndices),
            (ModeKind::OutputLines, Builtin::LineIndices),
            (ModeKind::OutputTriangles, Builtin::TriangleIndices),
        ];
        let fitting = element
            .num()
            .filter(|it| it.element.is_integer())
            .and_then(|it| kinds.get(usize::from(it.shape.count()) - 1));
        Port::MeshOutput(match fitting.filter(|it| !self.given(&[it.0]).is_empty()) {
            Some(&(_, builtin)) => self.flattener.builtin(point, builtin, element, &param.io),
            None => self.flattener.error(
                param.io.site,
                "the indices must be a `uint` for each corner of the output topology",
            ),
        })
    }
}
