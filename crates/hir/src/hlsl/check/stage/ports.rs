//! An entry point's interface: where each parameter comes from or goes, and the stage's modes.

use relight_syntax::hlsl::ast::{List, Modifiers};
use salsa::SalsaValue;

use super::leaves::{Flattener, Leaf, Slot};
use super::semantics::Point;
use crate::hlsl::check::attributes::Attribute;
use crate::hlsl::check::{Checker, definition};
use crate::hlsl::entity::Key;
use crate::hlsl::names::{enclosing, scope};
use crate::hlsl::objects::ObjectKind;
use crate::hlsl::symbol::{Parameter, Passing, Signature, Symbol};
use crate::hlsl::ty::{Patch, Ty};
use crate::hlsl::unit::outline;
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

#[salsa::tracked(returns(copy))]
fn reads_single_vertices(db: &dyn Db, unit: Unit) -> bool {
    outline(db, unit)
        .items
        .iter()
        .any(|item| item.ast(db).names().any(|name| name == "GetAttributeAtVertex"))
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
        stage == Stage::Fragment && reads_single_vertices(db, checker.unit),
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
    let (leaves, diagnostics) = flattener.finish(wrapper);
    modes.extend(
        leaves
            .iter()
            .filter(|it| it.variable.decl().global(db).memory.space == Space::Output)
            .flat_map(|it| it.io.output_modes()),
    );
    Interface { leaves, phases, modes, diagnostics: [checker.diagnostics, diagnostics].concat() }
}

struct Builder<'db> {
    checker: Checker<'db>,
    flattener: Flattener<'db>,
    stage: Stage,
    attributes: List,
    modes: Vec<Mode>,
    phases: Vec<Phase<'db>>,
    /// A hull shader's input and output patches, which its two functions share.
    patches: [Option<(Ty<'db>, Option<u32>, Slot)>; 2],
    streams: u32,
}

const PRIMITIVES: [(Modifiers, ModeKind, u32); 5] = [
    (Modifiers::POINT, ModeKind::InputPoints, 1),
    (Modifiers::LINE, ModeKind::InputLines, 2),
    (Modifiers::TRIANGLE, ModeKind::Triangles, 3),
    (Modifiers::LINE_ADJACENCY, ModeKind::InputLinesAdjacency, 4),
    (Modifiers::TRIANGLE_ADJACENCY, ModeKind::InputTrianglesAdjacency, 6),
];

const FRAGMENT_MODES: [(&str, ModeKind); 10] = [
    ("earlydepthstencil", ModeKind::EarlyFragmentTests),
    ("vk::post_depth_coverage", ModeKind::PostDepthCoverage),
    ("vk::early_and_late_tests", ModeKind::EarlyAndLateFragmentTests),
    ("vk::depth_unchanged", ModeKind::DepthUnchanged),
    ("vk::stencil_ref_unchanged_front", ModeKind::StencilUnchangedFront),
    ("vk::stencil_ref_greater_equal_front", ModeKind::StencilGreaterFront),
    ("vk::stencil_ref_less_equal_front", ModeKind::StencilLessFront),
    ("vk::stencil_ref_unchanged_back", ModeKind::StencilUnchangedBack),
    ("vk::stencil_ref_greater_equal_back", ModeKind::StencilGreaterBack),
    ("vk::stencil_ref_less_equal_back", ModeKind::StencilLessBack),
];

impl<'db> Builder<'db> {
    fn error(&mut self, message: impl Into<String>) {
        let site = self.checker.scope.name_site(self.checker.db);
        crate::report(&mut self.checker.diagnostics, Code::Interface, site, message);
    }

    fn mode(&mut self, kind: ModeKind, number: Option<u32>) {
        let mode = Mode::Named(kind, number);
        if !self.modes.contains(&mode) {
            self.modes.push(mode);
        }
    }

    /// The numbers of the modes that are of one of these kinds.
    fn given(&self, kinds: &[ModeKind]) -> Vec<Option<u32>> {
        self.modes
            .iter()
            .filter_map(|it| {
                if let Mode::Named(kind, number) = it {
                    kinds.contains(kind).then_some(*number)
                } else {
                    None
                }
            })
            .collect()
    }

    fn required(&mut self, name: &str) -> Option<Attribute<'db>> {
        let attribute = self.checker.attribute(self.attributes, name);
        if attribute.is_none() {
            self.error(format!("a {} shader needs the attribute `{name}`", self.stage.name()));
        }
        attribute
    }

    fn choice(&mut self, name: &str, choices: &[(&str, Option<ModeKind>)]) {
        self.required(name)
            .and_then(|it| self.checker.keyword(it, choices))
            .flatten()
            .inspect(|&kind| self.mode(kind, None));
    }

    fn count(&mut self, name: &str, kind: ModeKind) {
        self.required(name)
            .and_then(|it| self.checker.attribute_number(it, 0))
            .inspect(|&count| self.mode(kind, Some(count.max(1))));
    }

    fn read_attributes(&mut self) {
        use ModeKind as K;
        let domains =
            [("tri", Some(K::Triangles)), ("quad", Some(K::Quads)), ("isoline", Some(K::Isolines))];
        match self.stage {
            Stage::TessControl => {
                self.choice("domain", &domains);
                self.choice(
                    "partitioning",
                    &[
                        ("integer", Some(K::SpacingEqual)),
                        ("fractional_even", Some(K::SpacingFractionalEven)),
                        ("fractional_odd", Some(K::SpacingFractionalOdd)),
                    ],
                );
                self.choice(
                    "outputtopology",
                    &[
                        ("point", Some(K::PointMode)),
                        ("line", None),
                        ("triangle_cw", Some(K::Clockwise)),
                        ("triangle_ccw", Some(K::Counterclockwise)),
                    ],
                );
                self.count("outputcontrolpoints", K::OutputVertices);
            }
            Stage::TessEval => self.choice("domain", &domains),
            Stage::Geometry => {
                self.count("maxvertexcount", K::OutputVertices);
                let instances = self.checker.numbered(self.attributes, "instance");
                self.mode(K::Invocations, Some(instances.unwrap_or(1).max(1)));
            }
            Stage::Mesh => self.choice(
                "outputtopology",
                &[
                    ("point", Some(K::OutputPoints)),
                    ("line", Some(K::OutputLines)),
                    ("triangle", Some(K::OutputTriangles)),
                ],
            ),
            Stage::Fragment => {
                for (name, kind) in FRAGMENT_MODES {
                    self.checker
                        .attribute(self.attributes, name)
                        .inspect(|_| self.mode(kind, None));
                }
                if !self.given(&[K::PostDepthCoverage]).is_empty() {
                    self.mode(K::EarlyFragmentTests, None);
                }
            }
            _ => {}
        }
    }

    fn check_modes(&mut self) {
        use ModeKind as K;
        let counts = |kinds: &[K]| self.given(kinds).len();
        let problem = match self.stage {
            Stage::Geometry if counts(&PRIMITIVES.map(|it| it.1)) != 1 => {
                "a geometry shader takes one kind of primitive, such as `triangle`"
            }
            Stage::Geometry
                if counts(&[K::OutputLineStrip, K::OutputTriangleStrip, K::OutputPoints]) > 1 =>
            {
                "a geometry shader's streams must be of one kind"
            }
            Stage::Geometry if self.streams == 0 => return self.mode(K::OutputPoints, None),
            Stage::Mesh
                if counts(&[K::OutputVertices]) != 1 || counts(&[K::OutputPrimitives]) != 1 =>
            {
                "a mesh shader needs one array of `vertices` and one of `indices`, and as many `primitives` as `indices`"
            }
            _ if counts(&[
                K::StencilUnchangedFront,
                K::StencilGreaterFront,
                K::StencilLessFront,
            ])
            .max(counts(&[
                K::StencilUnchangedBack,
                K::StencilGreaterBack,
                K::StencilLessBack,
            ])) > 1 =>
            {
                "each face can have only one stencil attribute"
            }
            _ => return,
        };
        self.error(problem);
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
        let primitive = PRIMITIVES.iter().find(|it| io.modifiers.contains(it.0));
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
            (Stage::Geometry, _) if let Some(&(_, mode, count)) = primitive => {
                self.mode(mode, None);
                if length.unwrap_or(1) != count {
                    return refuse(self, &format!("this primitive has {count} vertices"));
                }
                Port::Vertices(self.flattener.flatten(
                    self.point(false, Some(count)),
                    name,
                    element,
                    io,
                ))
            }
            (Stage::Geometry, None) if length.is_some() => {
                Port::Vertices(self.flattener.flatten(self.point(false, length), name, element, io))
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
