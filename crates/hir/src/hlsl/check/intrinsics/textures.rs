//! The methods of textures, and their texels.

use smallvec::SmallVec;

use crate::hlsl::check::Checker;
use crate::hlsl::check::calls::Args;
use crate::hlsl::check::operand::{Operand, Source, Special};
use crate::hlsl::objects::{self, Object, ObjectKind, Texture, Usage};
use crate::hlsl::ty::{Element, Shape, Ty};
use crate::{
    Code, Dimension, ExprKind, Image, ImageAction, ImageOp, ImageOperand as Role, Member, Op,
    Stage, Type,
};

/// An image operation whose operands are being gathered.
#[derive(Clone)]
struct Request<'db> {
    object: Object<'db>,
    image: Image,
    operands: SmallVec<(Role, Operand<'db>), 6>,
    /// Where the code goes that tells whether the texels were resident.
    status: Option<Operand<'db>>,
}

impl<'db> Request<'db> {
    /// The type of a coordinate, with the layer.
    fn coordinate(&self, element: Element) -> Ty<'db> {
        Ty::lanes(element, self.image.coordinates() + u8::from(self.image.arrayed))
    }

    /// The type of an offset or a gradient.
    fn direction(&self, element: Element) -> Ty<'db> {
        Ty::lanes(element, self.image.coordinates())
    }

    fn with(&self, role: Role, operand: Operand<'db>) -> Self {
        let mut request = self.clone();
        request.operands.push((role, operand));
        request
    }
}

/// What a method that samples takes after the coordinate, before what it may leave out.
pub(super) fn sampling(name: &str) -> Option<(ImageAction, &'static [Role])> {
    let gather = |rest| ["", "Red", "Green", "Blue", "Alpha"].contains(&rest);
    Some(match name {
        "Sample" => (ImageAction::Sample, &[]),
        "SampleBias" => (ImageAction::Sample, &[Role::Bias]),
        "SampleLevel" => (ImageAction::Sample, &[Role::Level]),
        "SampleGrad" => (ImageAction::Sample, &[Role::GradientX, Role::GradientY]),
        "SampleCmp" | "SampleCmpLevelZero" => (ImageAction::Sample, &[Role::Reference]),
        "SampleCmpBias" => (ImageAction::Sample, &[Role::Reference, Role::Bias]),
        "SampleCmpLevel" => (ImageAction::Sample, &[Role::Reference, Role::Level]),
        "SampleCmpGrad" => {
            (ImageAction::Sample, &[Role::Reference, Role::GradientX, Role::GradientY])
        }
        "CalculateLevelOfDetail" | "CalculateLevelOfDetailUnclamped" => {
            (ImageAction::LevelOfDetail, &[])
        }
        _ if name.strip_prefix("GatherCmp").is_some_and(gather) => {
            (ImageAction::Gather, &[Role::Reference])
        }
        _ if name.strip_prefix("Gather").is_some_and(gather) => (ImageAction::Gather, &[]),
        _ => return None,
    })
}

impl<'db> Checker<'db> {
    fn request(&mut self, texture: Operand<'db>) -> Option<Request<'db>> {
        let (Ty::Object(object), Type::Image(image)) =
            (texture.ty, objects::contents(self.db, texture.ty, None))
        else {
            return None;
        };
        let texture = Operand { source: Source::Resource(self.resource(texture)), ..texture };
        Some(Request {
            object,
            image,
            operands: SmallVec::from([(Role::Image, texture)]),
            status: None,
        })
    }

    fn issue(
        &mut self,
        action: ImageAction,
        mut request: Request<'db>,
        ty: Ty<'db>,
    ) -> Operand<'db> {
        if request.operands.iter().any(|it| it.1.ty == Ty::Error) {
            return self.poison();
        }
        request.operands.sort_by_key(|it| it.0);
        let mut op = ImageOp::new(action, request.operands.iter().map(|it| it.0));
        op.sparse = request.status.is_some();
        if op.uses_derivatives() {
            self.needs_derivatives();
        }
        let id = |&(role, operand): &(Role, _)| {
            if role <= Role::Sampler { self.resource(operand) } else { self.id(operand) }
        };
        let ids: SmallVec<_, 6> = request.operands.iter().map(id).collect();
        let kind = self.op_kind(Op::Image(op), &ids);
        let Some(status) = request.status else { return self.push_value(kind, ty) };
        let members =
            vec![Member::new("status", Type::U32), Member::new("texel", ty.lowered(self.db))];
        let base = self.push(kind, Type::structure(self.db, "sparse".into(), None, members), None);
        let code = self.push_value(ExprKind::Part { base, index: 0 }, Ty::UINT);
        self.store_converted(status, code);
        self.push_value(ExprKind::Part { base, index: 1 }, ty)
    }

    /// Reads four lanes, and gives them the type that the texture was declared with.
    fn read(&mut self, action: ImageAction, request: Request<'db>) -> Operand<'db> {
        let (ty, four) =
            (request.object.element(self.db), Ty::lanes(Element::of(request.image.scalar()), 4));
        let texel = self.issue(action, request, four);
        if texel.ty == Ty::Error || ty.num().is_some_and(|it| !it.shape.is_grid()) {
            self.cast(texel, ty)
        } else {
            self.assemble(ty, &mut vec![texel])
        }
    }

    /// `texture[coordinate]`
    pub(in crate::hlsl::check) fn texel(
        &mut self,
        texture: Operand<'db>,
        coordinate: Operand<'db>,
        detail: Option<Operand<'db>>,
    ) -> Operand<'db> {
        let Some(request) = self.request(texture) else { return self.poison() };
        self.note_access(request.object.kind(self.db));
        let element =
            if coordinate.ty.element() == Some(Element::I32) { Element::I32 } else { Element::U32 };
        let (texture, coordinate) =
            (request.operands[0].1, self.convert(coordinate, request.coordinate(element)));
        self.special(
            request.object.element(self.db),
            Special::Texel { texture, coordinate, detail },
            request.image.access().is_some(),
        )
    }

    fn locate(
        &mut self,
        texture: Operand<'db>,
        coordinate: Operand<'db>,
        detail: Option<Operand<'db>>,
    ) -> Option<Request<'db>> {
        let mut request = self.request(texture)?.with(Role::Coordinate, coordinate);
        if request.image.multisampled {
            request.operands.push((Role::Sample, detail.unwrap_or_else(|| self.zero(Ty::INT))));
        } else {
            request.operands.extend(detail.map(|it| (Role::Level, it)));
        }
        Some(request)
    }

    pub(in crate::hlsl::check) fn load_texel(
        &mut self,
        texture: Operand<'db>,
        coordinate: Operand<'db>,
        detail: Option<Operand<'db>>,
        offset: Option<Operand<'db>>,
        status: Option<Operand<'db>>,
    ) -> Operand<'db> {
        let Some(mut request) = self.locate(texture, coordinate, detail) else {
            return self.poison();
        };
        request.operands.extend(offset.map(|it| (Role::Offset, it)));
        self.read(ImageAction::Load, Request { status, ..request })
    }

    pub(in crate::hlsl::check) fn store_texel(
        &mut self,
        texture: Operand<'db>,
        coordinate: Operand<'db>,
        detail: Option<Operand<'db>>,
        value: Operand<'db>,
    ) {
        let Some(request) = self.locate(texture, coordinate, detail) else { return };
        // The image may have more channels than the type says, and the texel must cover them.
        let (element, count) = (Element::of(request.image.scalar()), value.ty.shape().count());
        let given = self.cast(value, Ty::lanes(element, count));
        let padding = (count < 4).then(|| self.zero(Ty::lanes(element, 4 - count)));
        let texel =
            padding.map_or(given, |it| self.op(Op::Construct, &[given, it], Ty::lanes(element, 4)));
        self.issue(ImageAction::Store, request.with(Role::Texel, texel), Ty::Void);
    }

    pub(super) fn texture_method(
        &mut self,
        texture: Operand<'db>,
        kind: Texture,
        name: &str,
        args: &Args<'db>,
    ) -> Option<Operand<'db>> {
        let request = self.request(texture)?;
        match name {
            _ if kind.dimension == Dimension::Subpass => {
                (name == "SubpassLoad" && args.read.len() == usize::from(kind.multisampled))
                    .then_some(())?;
                self.needs_stages([Stage::Fragment]);
                let (here, sample) = (
                    self.zero(Ty::lanes(Element::I32, 2)),
                    args.read.first().map(|&it| self.convert(it, Ty::INT)),
                );
                Some(self.load_texel(texture, here, sample, None, None))
            }
            "GetDimensions" => self.dimensions(request, args),
            "Load" if kind.dimension != Dimension::Cube => self.load_method(request, args),
            "GetSamplePosition" if kind.multisampled && args.read.len() == 1 => {
                let count = self.issue(ImageAction::Samples, request, Ty::UINT);
                Some(self.call_prelude("__SamplePosition", &[count, args.read[0]]))
            }
            _ if request.image.has_levels() && kind.usage == Usage::Read => {
                self.sample(request, name, args)
            }
            _ => None,
        }
    }

    fn load_method(&mut self, request: Request<'db>, args: &Args<'db>) -> Option<Operand<'db>> {
        let (image, ty, mut rest) =
            (request.image, request.coordinate(Element::I32), args.read.iter().copied());
        let (given, count) = (rest.next()?, ty.shape().count());
        let (coordinate, detail) = if image.has_levels() {
            let both = self.convert(given, Ty::lanes(Element::I32, count + 1));
            (self.reshape(both, ty.shape()), Some(self.scalar_at(both, count)))
        } else {
            let sample = if image.multisampled { Some(rest.next()?) } else { None };
            (self.convert(given, ty), sample.map(|it| self.convert(it, Ty::INT)))
        };
        let has_offset = image.access().is_none() && image.dimension != Dimension::Buffer;
        let offset = has_offset
            .then(|| rest.next())
            .flatten()
            .map(|it| self.convert(it, request.direction(Element::I32)));
        let status = rest.next().and(args.named.last().copied());
        rest.next()
            .is_none()
            .then(|| self.load_texel(request.operands[0].1, coordinate, detail, offset, status))
    }

    fn dimensions(&mut self, mut request: Request<'db>, args: &Args<'db>) -> Option<Operand<'db>> {
        let (image, plain) = (request.image, request.clone());
        let count =
            usize::from(image.extents() + u8::from(image.arrayed) + u8::from(image.multisampled));
        let has_level = image.has_levels() && args.named.len() == count + 2;
        let targets = &args.named[usize::from(has_level)..];
        (has_level || targets.len() == count).then_some(())?;
        if has_level {
            request.operands.push((Role::Level, self.convert(args.read[0], Ty::UINT)));
        }
        let size = self.issue(ImageAction::Size, request, Ty::lanes(Element::U32, image.extents()));
        let mut values: Vec<_> =
            (0..image.extents()).map(|index| self.scalar_at(size, index)).collect();
        for (is_there, action) in [
            (image.arrayed, ImageAction::Layers),
            (image.multisampled, ImageAction::Samples),
            (has_level, ImageAction::Levels),
        ] {
            values.extend(is_there.then(|| self.issue(action, plain.clone(), Ty::UINT)));
        }
        targets.iter().zip(values).for_each(|(&target, value)| self.store_converted(target, value));
        Some(self.nothing())
    }

    fn sample(
        &mut self,
        mut request: Request<'db>,
        name: &str,
        args: &Args<'db>,
    ) -> Option<Operand<'db>> {
        let ((action, roles), image, mut rest) =
            (sampling(name)?, request.image, args.read.iter().copied());
        let compares = roles.contains(&Role::Reference);
        (!(action == ImageAction::Gather
            && matches!(image.dimension, Dimension::D1 | Dimension::D3)
            || compares && image.dimension == Dimension::D3))
            .then_some(())?;
        if !image.combined {
            let sampler = rest.next()?;
            let wanted = Ty::Object(Object::new(
                self.db,
                ObjectKind::Sampler { comparison: compares },
                Ty::Void,
                0,
            ));
            let is_either = action == ImageAction::LevelOfDetail
                && matches!(sampler.ty.object(self.db), Some(ObjectKind::Sampler { .. }));
            request.operands.push((
                Role::Sampler,
                if is_either { sampler } else { self.convert(sampler, wanted) },
            ));
        }
        let coordinate = if action == ImageAction::LevelOfDetail {
            request.direction(Element::F32)
        } else {
            request.coordinate(Element::F32)
        };
        request.operands.push((Role::Coordinate, self.convert(rest.next()?, coordinate)));
        for &role in roles {
            let ty = if matches!(role, Role::GradientX | Role::GradientY) {
                request.direction(Element::F32)
            } else {
                Ty::FLOAT
            };
            request.operands.push((role, self.convert(rest.next()?, ty)));
        }
        if action == ImageAction::LevelOfDetail {
            let both = self.issue(action, request, Ty::lanes(Element::F32, 2));
            return rest
                .next()
                .is_none()
                .then(|| self.scalar_at(both, name.ends_with("Unclamped").into()));
        }
        request
            .operands
            .extend(name.ends_with("Zero").then(|| (Role::Level, self.zero(Ty::FLOAT))));
        let offset_count = match action {
            _ if image.dimension == Dimension::Cube => 0,
            ImageAction::Gather if rest.len() >= 4 => 4,
            _ => 1,
        };
        let offsets: SmallVec<_, 4> = rest
            .by_ref()
            .take(offset_count)
            .map(|it| self.convert(it, request.direction(Element::I32)))
            .collect();
        if action == ImageAction::Sample
            && request.operands.iter().all(|it| it.0 != Role::Level)
            && let Some(lowest) = rest.next()
        {
            request.operands.push((Role::MinLevel, self.convert(lowest, Ty::FLOAT)));
        }
        request.status = rest.next().and(args.named.last().copied());
        rest.next().is_none().then_some(())?;
        if action == ImageAction::Gather {
            return Some(self.gather_texels(request, name, &offsets));
        }
        request.operands.extend(offsets.first().map(|&it| (Role::Offset, it)));
        if !compares {
            return Some(self.read(action, request));
        }
        let result = self.issue(action, request, Ty::scalar(Element::of(image.scalar())));
        Some(self.convert(result, Ty::FLOAT))
    }

    fn gather_texels(
        &mut self,
        mut request: Request<'db>,
        name: &str,
        offsets: &[Operand<'db>],
    ) -> Operand<'db> {
        let channel = ["Green", "Blue", "Alpha"]
            .iter()
            .position(|it| name.ends_with(it))
            .map_or(0, |it| it as u32 + 1);
        if !name.starts_with("GatherCmp") {
            request.operands.push((Role::Component, self.uint(channel)));
        } else if channel > 0 {
            return self.fail(
                Code::Unsupported,
                format!(
                    "`{name}` has no counterpart in Vulkan, which compares only the first channel"
                ),
            );
        }
        let (element, four) =
            (request.object.texel(self.db).0, Ty::lanes(Element::of(request.image.scalar()), 4));
        let texels = match offsets {
            [] => self.issue(ImageAction::Gather, request, four),
            &[offset] => self.issue(ImageAction::Gather, request.with(Role::Offset, offset), four),
            // As in Direct3D, each lane comes from a gather at its own offset.
            _ => {
                let lane = |(index, &offset)| {
                    let all =
                        self.issue(ImageAction::Gather, request.with(Role::Offset, offset), four);
                    self.scalar_at(all, index)
                };
                let lanes: SmallVec<_, 4> = (0..).zip(offsets).map(lane).collect();
                self.gather(&lanes, Shape::Vector(4))
            }
        };
        self.convert_element(texels, element)
    }
}
