//! What can be written in a place.

use std::sync::LazyLock;

use relight_syntax::hlsl::ast::{DeclKind, Node, NodeId};
use relight_syntax::hlsl::attribute_names;
use rustc_hash::FxHashMap;

use super::extents::Inside;
use super::words::KEYWORDS;
use super::{File, HlslProgram, details, is_named, kind_of};
use crate::editor::{Kind, Offer, Slot, in_open_blocks, offer_swizzles, offer_words};
use crate::hlsl::check::{Target, intrinsic_names, intrinsic_signatures, members};
use crate::hlsl::names::{Candidate, scope};
use crate::hlsl::objects::{is_type_name, vulkan_type_name};
use crate::hlsl::resolved::resolve;
use crate::hlsl::ty::{Element, Num, Shape, Ty};
use crate::hlsl::{Entity, prelude};

const DIRECTIVES: &str =
    "include define if ifdef ifndef elif else endif undef pragma error warning line";

const SEMANTICS: &str = "SV_Position SV_Target TEXCOORD POSITION NORMAL TANGENT COLOR SV_VertexID \
    SV_InstanceID SV_DispatchThreadID SV_GroupID SV_GroupThreadID SV_GroupIndex SV_Depth \
    SV_IsFrontFace SV_PrimitiveID SV_Barycentrics SV_ClipDistance SV_Coverage SV_CullDistance \
    SV_CullPrimitive SV_DepthGreaterEqual SV_DepthLessEqual SV_DomainLocation SV_GSInstanceID \
    SV_InnerCoverage SV_InsideTessFactor SV_OutputControlPointID SV_RenderTargetArrayIndex \
    SV_SampleIndex SV_ShadingRate SV_StartInstanceLocation SV_StartVertexLocation SV_StencilRef \
    SV_TessFactor SV_ViewID SV_ViewportArrayIndex BLENDINDICES BLENDWEIGHT";

/// The likeliest first. Those in `vk` have that before them.
static TYPES: LazyLock<Vec<String>> = LazyLock::new(|| {
    const OBJECTS: &str = "Texture2D Texture2DArray Texture3D TextureCube TextureCubeArray Texture1D \
        Texture1DArray Texture2DMS Texture2DMSArray Buffer StructuredBuffer ByteAddressBuffer";
    const OTHERS: &str = "void auto vector matrix SamplerState SamplerComparisonState ConstantBuffer \
        TextureBuffer AppendStructuredBuffer ConsumeStructuredBuffer RaytracingAccelerationStructure \
        RayQuery InputPatch OutputPatch PointStream LineStream TriangleStream SubpassInput \
        SubpassInputMS vk::BufferPointer vk::SpirvType vk::SpirvOpaqueType";
    let common = ["float", "int", "uint", "bool", "half"];
    let rare = Element::ALL.iter().filter(|it| !it.is_literal()).map(|it| it.name());
    let shapes = ["", "2", "3", "4"].map(str::to_owned).into_iter();
    let shapes = shapes.chain((0..9).rev().map(|it| format!("{}x{}", 2 + it / 3, 2 + it % 3)));
    let numeric = shapes.flat_map(|shape| {
        let bases = common.into_iter().chain(rare.clone().filter(|it| !common.contains(it)));
        bases.map(move |base| format!("{base}{shape}"))
    });
    let objects = ["", "RW", "RasterizerOrdered", "vk::Sampled"]
        .into_iter()
        .flat_map(|prefix| OBJECTS.split(' ').map(move |it| format!("{prefix}{it}")));
    let exists = |it: &String| {
        it.strip_prefix("vk::").map_or(is_type_name(it), |it| vulkan_type_name(it).is_some())
    };
    numeric.chain(OTHERS.split(' ').map(str::to_owned)).chain(objects).filter(exists).collect()
});

impl<'db> HlslProgram<'db> {
    pub(super) fn offer_in(&self, file: File, slot: &Slot, offer: &mut Offer) {
        match *slot {
            Slot::Scope(at) => self.offer_visible(file, at, offer),
            Slot::Member(dot) => _ = self.offer_members(file, dot, offer),
            Slot::Path(_, ref path) if path.is_empty() => self.offer_namespace("", offer),
            Slot::Path(colons, _) => _ = self.offer_scoped(file, colons, offer),
            Slot::Attribute(namespace) => {
                offer_words(offer, Kind::Attribute, attribute_names(namespace == "vk"))
            }
            Slot::Semantic => {
                offer_words(offer, Kind::Attribute, SEMANTICS.split(' '));
                offer_words(offer, Kind::Keyword, ["register", "packoffset"]);
            }
            Slot::Directive => offer_words(offer, Kind::Keyword, DIRECTIVES.split(' ')),
            Slot::Macro => {
                self.offer_macros(file, usize::MAX, offer);
                offer_words(offer, Kind::Keyword, ["defined"]);
            }
            Slot::Import(_) | Slot::Argument(_) => {}
        }
    }

    fn offer_macros(&self, file: File, before: usize, offer: &mut Offer) {
        for (name, origin) in self.traced().trace.definitions.iter().rev() {
            if origin.file != file.id || (origin.start as usize) < before {
                offer(name, Kind::Macro, &mut || self.macro_signature(*origin));
            }
        }
    }

    fn offer_entity(&self, name: &str, entity: Entity<'db>, offer: &mut Offer) {
        let Some((home, (ast, decl))) = entity.written(self.db).zip(entity.syntax(self.db)) else {
            return;
        };
        if is_named(ast, decl) {
            offer(name, kind_of(ast, home.decl), &mut || details::signature(self.db, entity));
        }
    }

    /// The declarations at the top level that `is_visible` accepts, by the indices of their items.
    fn offer_globals(&self, is_visible: impl Fn(usize, &Candidate) -> bool, offer: &mut Offer) {
        let scope = scope(self.db, self.unit);
        for name in scope.names() {
            let is_wanted = |(index, it): &&(u32, Candidate)| {
                !it.is_hidden
                    && !matches!(it.kind, DeclKind::ConstantBuffer | DeclKind::TextureBuffer)
                    && is_visible(*index as usize, it)
            };
            match scope.named(name).find(is_wanted).map(|it| it.1.entity) {
                Some(Some(entity)) => self.offer_entity(name, entity, offer),
                Some(None) => offer(name, Kind::Namespace, &mut String::new),
                None => {}
            }
        }
    }

    /// `namespace` is empty or `vk::`, if it has any.
    fn offer_predeclared(&self, namespace: &str, offer: &mut Offer) {
        let bare = |name: &'static str| {
            name.strip_prefix(namespace).filter(|it| !it.contains(':') && !it.starts_with("__"))
        };
        offer_words(offer, Kind::Type, TYPES.iter().filter_map(|it| bare(it)));
        for (name, bare) in intrinsic_names().filter_map(|it| Some((it, bare(it)?))) {
            offer(bare, Kind::Function, &mut || {
                intrinsic_signatures(name).into_iter().next().unwrap_or_default()
            });
        }
        for (name, bare) in prelude::names().filter_map(|it| Some((it, bare(it)?))) {
            // Its section is parsed only if it is shown.
            let is_constant = !bare.contains(char::is_lowercase) || bare.ends_with("Scope");
            offer(bare, if is_constant { Kind::Constant } else { Kind::Function }, &mut || {
                let entity = prelude::find(self.db, self.unit, name).find_map(|it| it.entity);
                entity.map_or(String::new(), |it| details::signature(self.db, it))
            });
        }
    }

    fn offer_namespace(&self, namespace: &str, offer: &mut Offer) {
        self.offer_globals(|_, it| it.namespace == namespace, offer);
        self.offer_predeclared(namespace, offer);
    }

    /// The members of a struct and of its bases, or an enum's enumerators.
    fn offer_children(&self, outer: Entity<'db>, wants: impl Fn(Kind) -> bool, offer: &mut Offer) {
        const MAX_BASES: usize = 64;
        let (db, mut pending) = (self.db, vec![outer]);
        for _ in 0..MAX_BASES {
            let Some(owner) = pending.pop() else { return };
            let Some((home, (ast, decl))) = owner.written(db).zip(owner.syntax(db)) else {
                continue;
            };
            for &id in decl
                .children
                .iter()
                .filter(|&&it| is_named(ast, &ast[it]) && wants(kind_of(ast, it)))
            {
                let signature = &mut || details::signature(db, owner.child(db, home.item, id));
                offer(&ast[ast[id].name], kind_of(ast, id), signature);
            }
            pending.extend(members(db, owner).bases.iter().rev());
        }
    }

    /// `at` is where the token before the cursor starts.
    fn offer_visible(&self, file: File, at: usize, offer: &mut Offer) {
        // That token may be a macro or in a directive, and so not be among the unit's.
        let last = |span| {
            self.tokens_from(file, &span).filter(|it| it.1.start <= at).max_by_key(|it| it.1.start)
        };
        let token = last(at..at).or_else(|| last(0..at));
        let place = token.as_ref().and_then(|it| self.item_at(it.0));
        let mut seen = vec![""];
        if let Some((index, token)) = place {
            self.offer_locals(&mut self.inside(index), token, offer);
            let item = self.items[index];
            seen.extend(crate::hlsl::names::enclosing(item.namespace(self.db)));
            seen.extend(resolve(self.db, item).used_namespaces());
        }
        let later = self
            .tokens_from(file, &(at..usize::MAX))
            .find(|it| it.1.start > at)
            .map_or(usize::MAX, |it| it.0);
        let end = self.expansion.starts.partition_point(|&it| it < later);
        let end = end.max(place.map_or(0, |it| it.0 + 1));
        self.offer_globals(|index, it| index < end && seen.contains(&it.namespace.as_str()), offer);
        self.offer_macros(file, at, offer);
        self.offer_predeclared("", offer);
        offer_words(offer, Kind::Keyword, KEYWORDS.iter().copied());
        offer_words(offer, Kind::Namespace, ["vk"]);
    }

    fn offer_locals(&self, inside: &mut Inside<'db>, token: u32, offer: &mut Offer) {
        let (db, ast) = (self.db, inside.extents.ast);
        let Some(owner) = inside.extents.owner(token) else { return };
        let owners: Vec<_> = std::iter::successors(Some(owner), |&it| ast[it].parent).collect();
        let in_body =
            ast.decl_ids().filter(|&id| ast[id].parent == Some(owner) && is_named(ast, &ast[id]));
        let declared: FxHashMap<_, _> = in_body.map(|id| (ast[id].token, id)).collect();
        let backwards = (ast[owner].token..=token).rev().map(|at| (ast.chunk.token(at), at));
        let locals = in_open_blocks(backwards).filter_map(|at| declared.get(&at));
        let parameters = owners.iter().flat_map(|&it| ast[it].parameters.iter().flatten());
        for &id in locals.chain(parameters) {
            offer(&ast[ast[id].name], kind_of(ast, id), &mut || {
                let ty = inside.probes(owner).first().and_then(|it| it.local(id)).map(|it| it.0);
                match ast[id].kind {
                    DeclKind::Variable => details::variable(
                        ast,
                        &ast[id],
                        ty.filter(|it| *it != Ty::Error).map(|it| it.display(db)),
                    ),
                    _ => String::new(),
                }
            });
        }
        let entity = inside.entities(owner).first().copied();
        for outer in std::iter::successors(entity, |it| it.parent(db))
            .filter(|&it| details::is_struct(db, it))
        {
            self.offer_children(outer, |_| true, offer);
        }
    }

    /// Asks about what ends just before the `.` or `::` that starts at an offset.
    fn before<T>(
        &self,
        file: File,
        at: usize,
        ask: impl Fn(&mut crate::hlsl::check::Probe<'db>, NodeId) -> T,
    ) -> Option<T> {
        let (token, _) = self.tokens_from(file, &(at..at)).find(|it| it.1.start == at)?;
        let (index, token) = self.item_at(token)?;
        let mut inside = self.inside(index);
        let (ast, owner) = (inside.extents.ast, inside.extents.owner(token)?);
        // Nodes are made as they end, whether or not the statement around them does.
        let earlier = ast.nodes().zip((0..).map(NodeId)).take_while(|it| ast.token(it.1) < token);
        let can_have_members = |node: &Node| {
            use Node::*;
            matches!(
                node,
                Name { .. }
                    | Scoped { .. }
                    | Member { .. }
                    | Index { .. }
                    | Call { .. }
                    | This
                    | Number
            ) || matches!(
                node,
                Prefix { .. }
                    | Postfix { .. }
                    | Binary { .. }
                    | Assign { .. }
                    | Conditional { .. }
                    | Cast { .. }
            )
        };
        let (_, node) = earlier.filter(|it| can_have_members(&it.0)).last()?;
        // An error earlier in the statement makes the parser skip the rest of it.
        (ast.token(node)..token).all(|it| ast.chunk.token(it) != ";").then_some(())?;
        Some(ask(inside.probes(owner).first_mut()?, node))
    }

    fn offer_scoped(&self, file: File, colons: usize, offer: &mut Offer) -> Option<()> {
        match self.before(file, colons, |probe, node| probe.scope(node))?? {
            Target::Namespace(path) => self.offer_namespace(&path, offer),
            Target::Declared(outer) => {
                self.offer_children(outer, |kind| kind != Kind::Field, offer)
            }
            _ => {}
        }
        Some(())
    }

    fn offer_members(&self, file: File, dot: usize, offer: &mut Offer) -> Option<()> {
        let db = self.db;
        match self.before(file, dot, |probe, node| probe.object(node))? {
            Ty::Struct(record) => {
                self.offer_children(
                    record,
                    |kind| matches!(kind, Kind::Field | Kind::Method),
                    offer,
                );
            }
            Ty::Num(Num { element, shape: Shape::Matrix(rows, columns) }) => {
                for index in 0..rows * columns {
                    let name = format!("_m{}{}", index / columns, index % columns);
                    offer(&name, Kind::Field, &mut || Ty::scalar(element).display(db));
                }
            }
            Ty::Num(Num { element, shape }) => {
                offer_swizzles(offer, shape.count(), |lanes| Ty::lanes(element, lanes).display(db));
            }
            Ty::Object(object) => {
                for (name, signature) in self.methods(object) {
                    offer(&name, Kind::Method, &mut || signature.clone());
                }
            }
            _ => {}
        }
        Some(())
    }
}
