//! Flattens parameters and results to variables.

use relight_syntax::hlsl::ast::Modifiers;
use rustc_hash::FxHashMap;
use salsa::SalsaValue;
use smol_str::{SmolStr, format_smolstr};

use super::locations::location_count;
use super::semantics::{Point, Role, builtin_type, role, vulkan_role};
use crate::hlsl::symbol::Io;
use crate::hlsl::ty::{Element, Ty};
use crate::hlsl::{Config, Entity};
use crate::{
    Access, Builtin, Code, Db, Diagnostic, Global, Interpolation, IoAttributes, Memory, Sampling,
    Site, Space, Stage, report,
};

/// Where the parts of a value go.
#[derive(Clone, Debug, PartialEq, Eq, SalsaValue)]
pub(in crate::hlsl) enum Slot {
    /// Nowhere. It reads as zero.
    Absent,
    /// An index into the leaves.
    Leaf(u32),
    Parts(Vec<Slot>),
}

#[derive(Debug, PartialEq, Eq, SalsaValue)]
pub(in crate::hlsl) struct Leaf<'db> {
    pub variable: Entity<'db>,
    /// The type in the source.
    pub ty: Ty<'db>,
    /// The type of the variable, or of its element for each vertex.
    pub stored: Ty<'db>,
    /// Where its scalars start in a built-in array.
    pub first: Option<u32>,
    pub io: IoAttributes,
    /// The struct and the field that it is.
    pub field: Option<(Ty<'db>, u32)>,
}

pub(super) struct Pending<'db> {
    pub point: Point,
    pub semantic: (SmolStr, u32),
    pub source: &'db Io,
    pub ty: Ty<'db>,
    pub io: IoAttributes,
    pub field: Option<(Ty<'db>, u32)>,
}

/// What the parts of a struct take from the declaration of the whole.
#[derive(Clone, Default)]
struct Inherited {
    semantic: Option<(SmolStr, u32)>,
    location: Option<u32>,
    modifiers: Modifiers,
}

pub(super) struct Flattener<'db> {
    pub db: &'db dyn Db,
    pub config: &'db Config,
    /// Inputs that are not interpolated keep their value at each vertex.
    pub keeps_vertices: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub pending: Vec<Pending<'db>>,
}

/// Far more than any device has.
const MAX_LEAVES: usize = 4096;

/// A stage cannot exchange booleans.
fn without_bools<'db>(db: &'db dyn Db, ty: Ty<'db>) -> Ty<'db> {
    match ty {
        Ty::Array(array) => Ty::array(db, without_bools(db, array.element(db)), array.length(db)),
        _ if ty.element() == Some(Element::Bool) => ty.with_element(Element::U32),
        _ => ty,
    }
}

/// The variable of a built-in is the same for everything in the unit that uses it.
pub(super) fn variable<'db>(
    db: &'db dyn Db,
    name: SmolStr,
    ty: Ty<'db>,
    is_output: bool,
    io: IoAttributes,
) -> Global<'db> {
    let memory = if is_output {
        Memory { space: Space::Output, access: Access::ReadWrite }
    } else {
        Memory { space: Space::Input, access: Access::Read }
    };
    Global {
        io: Some(io),
        ..Global::new(io.builtin.map_or(name, |it| it.name().into()), ty.lowered(db), memory)
    }
}

impl<'db> Flattener<'db> {
    pub fn new(db: &'db dyn Db, config: &'db Config, keeps_vertices: bool) -> Self {
        Self { db, config, keeps_vertices, diagnostics: Vec::new(), pending: Vec::new() }
    }

    pub fn error(&mut self, site: Site, message: impl Into<String>) -> Slot {
        report(&mut self.diagnostics, Code::Interface, site, message);
        Slot::Absent
    }

    pub fn flatten(&mut self, point: Point, name: &str, ty: Ty<'db>, io: &'db Io) -> Slot {
        self.part(point, name, ty, io, &mut Inherited::default(), None)
    }

    pub fn builtin(
        &mut self,
        point: Point,
        builtin: Builtin,
        ty: Ty<'db>,
        source: &'db Io,
    ) -> Slot {
        let io = IoAttributes { builtin: Some(builtin), ..IoAttributes::default() };
        self.add(Pending {
            point,
            semantic: (builtin.name().into(), 0),
            source,
            ty,
            io,
            field: None,
        })
    }

    fn add(&mut self, pending: Pending<'db>) -> Slot {
        self.pending.push(pending);
        Slot::Leaf(self.pending.len() as u32 - 1)
    }

    fn part(
        &mut self,
        point: Point,
        name: &str,
        ty: Ty<'db>,
        io: &'db Io,
        outer: &mut Inherited,
        field: Option<(Ty<'db>, u32)>,
    ) -> Slot {
        let db = self.db;
        let split = |text: &SmolStr| {
            let base = text.trim_end_matches(|it: char| it.is_ascii_digit());
            (base.into(), text[base.len()..].parse().unwrap_or(0))
        };
        let mut own = Inherited {
            semantic: outer.semantic.clone().or(io.semantic.as_ref().map(split)),
            location: io.location.or(outer.location),
            modifiers: outer.modifiers | io.modifiers,
        };
        let slot = match ty {
            _ if ty == Ty::Void || ty.leaves(db) == 0 => Slot::Absent,
            _ if self.pending.len() + ty.leaves(db) as usize / 16 > MAX_LEAVES => {
                return self.error(
                    io.site,
                    format!("a stage cannot have more than {MAX_LEAVES} inputs and outputs"),
                );
            }
            _ if ty.holds_resource(db) || ty.innermost(db).object(db).is_some() => {
                return self.error(
                    io.site,
                    format!("a `{}` cannot be a stage's input or output", ty.display(db)),
                );
            }
            _ if let Some(record) = ty.record(db) => {
                if record.fields.iter().any(|it| it.bits.is_some()) {
                    return self.error(
                        io.site,
                        "a struct with bit fields cannot be a stage's input or output",
                    );
                }
                Slot::Parts(
                    record
                        .fields
                        .iter()
                        .map(|it| {
                            self.part(
                                point,
                                &it.name,
                                it.ty,
                                &it.io,
                                &mut own,
                                Some((ty, it.member)),
                            )
                        })
                        .collect(),
                )
            }
            Ty::Array(array) if matches!(ty.innermost(db), Ty::Struct(_)) => {
                let element = |index| {
                    self.part(
                        point,
                        &format!("{name}{index}"),
                        array.element(db),
                        io,
                        &mut own,
                        None,
                    )
                };
                Slot::Parts((0..array.length(db).unwrap_or(0)).map(element).collect())
            }
            _ => {
                let slot = self.leaf(point, name, ty, io, &own, field);
                let count = location_count(db, ty);
                own.semantic.iter_mut().for_each(|it| it.1 = it.1.saturating_add(count));
                own.location = own.location.map(|it| it.saturating_add(count));
                slot
            }
        };
        (outer.semantic, outer.location) =
            (outer.semantic.take().and(own.semantic), outer.location.and(own.location));
        slot
    }

    fn leaf(
        &mut self,
        point: Point,
        name: &str,
        ty: Ty<'db>,
        source: &'db Io,
        inherited: &Inherited,
        field: Option<(Ty<'db>, u32)>,
    ) -> Slot {
        let semantic = inherited.semantic.clone().unwrap_or((name.into(), u32::MAX));
        let has = |modifier| inherited.modifiers.contains(modifier);
        let role = match &source.builtin {
            Some(builtin) => vulkan_role(builtin, point),
            None if inherited.semantic.is_none() => Role::Plain,
            None => role(&semantic.0.to_ascii_uppercase(), point),
        };
        let mut io = IoAttributes {
            patch: point.is_patch(),
            per_primitive: point.per_primitive,
            stream: point.stream,
            ..IoAttributes::default()
        };
        let side = format!(
            "an {} of a {} shader",
            if point.is_output { "output" } else { "input" },
            point.stage.name()
        );
        match role {
            Role::Zero => return Slot::Absent,
            Role::Invalid => {
                return self.error(
                    source.site,
                    format!(
                        "`{}` cannot be {side} here",
                        source.builtin.as_ref().unwrap_or(&semantic.0)
                    ),
                );
            }
            Role::Plain if !point.has_locations() => {
                return self.error(
                    source.site,
                    format!("`{name}` needs a system value's semantic to be {side}"),
                );
            }
            Role::Plain => io.location = inherited.location,
            Role::Target => io.location = inherited.location.or(Some(semantic.1)),
            Role::Builtin(Builtin::Barycentrics, _) if has(Modifiers::NO_PERSPECTIVE) => {
                io.builtin = Some(Builtin::LinearBarycentrics)
            }
            Role::Builtin(builtin, bound) => (io.builtin, io.depth_bound) = (Some(builtin), bound),
        }
        io.patch &=
            matches!(io.builtin, None | Some(Builtin::TessLevelOuter | Builtin::TessLevelInner));
        io.invariant =
            point.is_output && io.builtin == Some(Builtin::Position) && has(Modifiers::PRECISE);
        if let Some(index) = source.blend_source {
            if index > 1 || (point.stage, point.is_output) != (Stage::Fragment, true) {
                return self.error(
                    source.site,
                    "`vk::index` is 0 or 1, and is for the outputs of a pixel shader",
                );
            }
            io.blend_source = Some(index as u8);
        }
        let is_interpolated = matches!(
            io.builtin,
            None | Some(Builtin::Barycentrics | Builtin::LinearBarycentrics | Builtin::FragCoord)
        );
        if (point.stage, point.is_output) == (Stage::Fragment, false) && is_interpolated {
            io.sampling =
                [(Modifiers::SAMPLE, Sampling::Sample), (Modifiers::CENTROID, Sampling::Centroid)]
                    .into_iter()
                    .find(|it| has(it.0))
                    .map(|it| it.1);
            if io.builtin.is_none() {
                io.per_vertex = self.keeps_vertices && has(Modifiers::FLAT);
                let kinds = [
                    (Modifiers::FLAT, Interpolation::Flat),
                    (Modifiers::NO_PERSPECTIVE, Interpolation::Linear),
                ];
                io.interpolation =
                    kinds.into_iter().find(|it| has(it.0) && !io.per_vertex).map(|it| it.1);
                if !ty.innermost(self.db).element().is_some_and(Element::is_float)
                    && (io.sampling.is_some()
                        || has(Modifiers::NO_PERSPECTIVE)
                        || has(Modifiers::LINEAR))
                {
                    return self.error(source.site, "only floats can be interpolated");
                }
            }
        }
        self.add(Pending { point, semantic, source, ty, io, field })
    }

    pub fn finish(mut self, owner: Entity<'db>) -> (Vec<Leaf<'db>>, Vec<Diagnostic>) {
        self.assign_locations(false);
        self.assign_locations(true);
        let (db, distances, mut seen) = (self.db, self.pack_distances(), FxHashMap::default());
        let finish = |(index, leaf): (usize, &Pending<'db>)| {
            let Pending { point, ty, io, field, source, .. } = *leaf;
            let mut stored =
                io.builtin.map_or_else(|| without_bools(db, ty), |it| builtin_type(db, it));
            // `SV_TessFactor2` is one element of the built-in's array.
            let start = match (io.builtin, leaf.semantic.1) {
                (Some(Builtin::TessLevelOuter | Builtin::TessLevelInner), index)
                    if index != u32::MAX =>
                {
                    index
                }
                _ => 0,
            };
            let first = distances
                .get(&index)
                .map(|it| it.0)
                .or(io.builtin.filter(|_| matches!(stored, Ty::Array(_))).map(|_| start));
            distances.get(&index).inspect(|it| stored = Ty::array(db, Ty::FLOAT, Some(it.1)));
            if let Some(builtin) = io.builtin {
                // Distances share an array, but no built-in can be in two streams.
                let earlier = seen.insert((builtin, point.is_output, start), point.stream);
                let is_repeat = earlier
                    .is_some_and(|it| it != point.stream || !distances.contains_key(&index))
                    && (point.is_output || point.stage == Stage::Fragment)
                    && !matches!(builtin, Builtin::Barycentrics | Builtin::LinearBarycentrics);
                let problem = if is_repeat {
                    Some("is used twice".to_owned())
                } else if start > 0 && start.saturating_add(ty.leaves(db)) > stored.leaves(db) {
                    Some("is past the last factor".to_owned())
                } else {
                    (!fits(db, builtin, ty, stored, point.is_output))
                        .then(|| format!("cannot be a `{}`", ty.display(db)))
                };
                problem.inspect(|it| {
                    _ = report(
                        &mut self.diagnostics,
                        Code::Interface,
                        source.site,
                        format!("`{}` {it}", spelled(leaf)),
                    )
                });
            }
            let whole = point
                .count
                .or(io.per_vertex.then_some(3))
                .map_or(stored, |count| Ty::array(db, stored, Some(count)));
            let name = format_smolstr!(
                "{}.var.{}",
                if point.is_output { "out" } else { "in" },
                spelled(leaf)
            );
            let mut global = variable(db, name, whole, point.is_output, io);
            source
                .native
                .as_deref()
                .inspect(|it| (global.decorations, global.requires) = (*it).clone());
            Leaf { variable: owner.variable(db, global), ty, stored, first, io, field }
        };
        (self.pending.iter().enumerate().map(finish).collect(), self.diagnostics)
    }
}

/// The semantic as it was written, or with the index that it inherited.
pub(super) fn spelled(leaf: &Pending) -> SmolStr {
    match (&leaf.source.semantic, &leaf.semantic) {
        (_, (name, u32::MAX)) => name.clone(),
        (Some(own), (name, 0)) if own == name => name.clone(),
        (_, (name, index)) => format_smolstr!("{name}{index}"),
    }
}

/// Whether a built-in can be declared with a type.
fn fits<'db>(
    db: &'db dyn Db,
    builtin: Builtin,
    ty: Ty<'db>,
    stored: Ty<'db>,
    is_output: bool,
) -> bool {
    let Some((given, needed)) = ty.innermost(db).element().zip(stored.innermost(db).element())
    else {
        return false;
    };
    match builtin {
        Builtin::Position if is_output => {
            given.scalar() == crate::Scalar::F32 && ty.shape() == crate::hlsl::ty::Shape::Vector(4)
        }
        Builtin::ClipDistances | Builtin::CullDistances => given.is_float(),
        Builtin::FullyCovered => !given.is_float() && ty.leaves(db) == 1,
        _ => ty.leaves(db) <= stored.leaves(db) && (given.is_float() || !needed.is_float()),
    }
}
