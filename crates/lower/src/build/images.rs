//! Texture operations. In the SSA the layer is part of the coordinate, a size counts layers too, and
//! a texel always has four lanes unless it is compared.

use relight_hir::{
    Dimension, ExprId, Image, ImageAction, ImageClass, ImageOp, ImageOperand as Role,
};
use relight_hir::{Op, Scalar, TexelFormat, Type};
use smallvec::SmallVec;

use super::Lowerer;
use crate::ir::ValueId;

/// The highest bias that every device accepts.
const MAX_BIAS: f32 = 15.99;

#[derive(Default)]
struct Operands {
    values: [Option<ValueId>; Role::ALL.len()],
    sparse: bool,
}

impl Operands {
    fn get(&self, role: Role) -> Option<ValueId> {
        self.values[role as usize]
    }

    fn set(&mut self, role: Role, value: ValueId) {
        self.values[role as usize] = Some(value);
    }

    fn update(&mut self, role: Role, change: impl FnOnce(ValueId) -> ValueId) {
        self.values[role as usize] = self.get(role).map(change);
    }
}

/// A texture that has been loaded.
#[derive(Clone, Copy)]
struct Texture {
    value: ValueId,
    image: Image,
}

impl<'db> Lowerer<'_, 'db> {
    pub(super) fn image_operation(
        &mut self,
        op: ImageOp,
        args: &[ExprId],
        ty: Type<'db>,
    ) -> ValueId {
        let Type::Image(image) = self.at(self.place(args[0])).ty else {
            unreachable!("an image comes first")
        };
        let mut operands = Operands { sparse: op.sparse, ..Operands::default() };
        for (role, &arg) in op.operands().zip(args) {
            let is_handle = matches!(role, Role::Image | Role::Sampler);
            operands
                .set(role, if is_handle { self.load(self.place(arg)) } else { self.value(arg) });
        }
        let texture = Texture { value: operands.get(Role::Image).unwrap_or_default(), image };
        match op.action {
            ImageAction::Levels | ImageAction::Samples | ImageAction::LevelOfDetail => {
                self.issue(op.action, &operands, ty)
            }
            ImageAction::Size => {
                let level = operands
                    .get(Role::Level)
                    .map(|level| self.clamp_by_query(texture, ImageAction::Levels, level));
                let size = self.size(texture, level);
                self.b.truncate(size, image.extents())
            }
            ImageAction::Layers => {
                let size = self.size(texture, None);
                self.b.extract(size, image.extents().into())
            }
            ImageAction::Load => self.load_texel(texture, operands, ty),
            ImageAction::Store => self.unless_discarded(self.place(args[0]), None, |this| {
                this.store_texel(texture, operands)
            }),
            ImageAction::Sample | ImageAction::Gather => {
                self.sample(op.action, texture, operands, ty)
            }
            ImageAction::SampleInside => {
                operands
                    .update(Role::Coordinate, |coordinate| self.keep_inside(texture, coordinate));
                operands.set(Role::Level, self.b.zero(Type::F32));
                self.sample(ImageAction::Sample, texture, operands, ty)
            }
        }
    }

    fn issue(&mut self, action: ImageAction, operands: &Operands, ty: Type<'db>) -> ValueId {
        let present = Role::ALL.into_iter().filter(|&role| operands.get(role).is_some());
        let args: SmallVec<_, 8> = operands.values.iter().flatten().copied().collect();
        let mut op = ImageOp::new(action, present);
        op.sparse = operands.sparse;
        self.b.op(Op::Image(op), &args, ty)
    }

    fn query(
        &mut self,
        texture: Texture,
        action: ImageAction,
        level: Option<ValueId>,
        lanes: u8,
    ) -> ValueId {
        let mut operands = Operands::default();
        operands.set(Role::Image, texture.value);
        level.inspect(|&level| operands.set(Role::Level, level));
        self.issue(action, &operands, Type::numeric(Scalar::U32, lanes))
    }

    fn size(&mut self, texture: Texture, level: Option<ValueId>) -> ValueId {
        let level = texture.image.has_levels().then(|| level.unwrap_or_else(|| self.b.u32(0)));
        self.query(
            texture,
            ImageAction::Size,
            level,
            texture.image.extents() + u8::from(texture.image.arrayed),
        )
    }

    fn clamp_below(&mut self, value: ValueId, count: ValueId) -> ValueId {
        let (value, last) = (self.b.unsigned(value), self.b.with_number(Op::Subtract, count, 1));
        self.b.binary(Op::Min, value, last)
    }

    /// Keeps a level or a sample index in range.
    fn clamp_by_query(&mut self, texture: Texture, action: ImageAction, value: ValueId) -> ValueId {
        if !self.policy.memory_safety || self.b.known(value) == Some(0) {
            return value;
        }
        let count = self.query(texture, action, None, 1);
        self.clamp_below(value, count)
    }

    fn merge_layer(&mut self, operands: &mut Operands) {
        let Some(layer) = operands.values[Role::Layer as usize].take() else { return };
        operands.update(Role::Coordinate, |coordinate| {
            let (scalar, lanes) = self.b.ty(coordinate).as_numeric().unwrap_or((Scalar::F32, 1));
            let layer = self.convert(layer, Type::Scalar(scalar));
            self.b.construct(Type::Vector(scalar, lanes + 1), &[coordinate, layer])
        });
    }

    /// SPIR-V has no BGRA format, so such an image is bound as RGBA.
    fn swap_channels(&mut self, image: Image, texel: ValueId) -> ValueId {
        let is_bgra = matches!(image.class, ImageClass::Storage(TexelFormat::Bgra8Unorm, _));
        if is_bgra { self.b.shuffle(texel, texel, [2, 1, 0, 3], self.b.ty(texel)) } else { texel }
    }

    fn load_texel(&mut self, texture: Texture, mut operands: Operands, ty: Type<'db>) -> ValueId {
        self.merge_layer(&mut operands);
        if texture.image.has_levels() && operands.get(Role::Level).is_none() {
            operands.set(Role::Level, self.b.u32(0));
        }
        operands
            .update(Role::Level, |level| self.clamp_by_query(texture, ImageAction::Levels, level));
        operands.update(Role::Sample, |sample| {
            self.clamp_by_query(texture, ImageAction::Samples, sample)
        });
        if let Some(offset) =
            operands.get(Role::Offset).filter(|&it| self.b.f.constant(it).is_none())
        {
            operands.values[Role::Offset as usize] = None;
            operands.update(Role::Coordinate, |coordinate| {
                let (ty, zero) = (self.b.ty(coordinate), self.b.zero(Type::I32));
                let offset =
                    self.b.construct(ty, &[offset, zero][..1 + usize::from(texture.image.arrayed)]);
                self.b.binary(Op::Add, coordinate, offset)
            });
        }
        if operands.sparse {
            return self.issue(ImageAction::Load, &operands, ty);
        }
        if self.policy.memory_safety {
            let size = self.size(texture, operands.get(Role::Level));
            operands.update(Role::Coordinate, |coordinate| self.clamp_below(coordinate, size));
        }
        let texel =
            self.issue(ImageAction::Load, &operands, Type::Vector(texture.image.scalar(), 4));
        let texel = self.swap_channels(texture.image, texel);
        self.b.truncate(texel, ty.lanes())
    }

    /// A write out of range is dropped, where clamping it would damage another texel.
    fn store_texel(&mut self, texture: Texture, mut operands: Operands) -> ValueId {
        self.merge_layer(&mut operands);
        operands.update(Role::Texel, |texel| self.swap_channels(texture.image, texel));
        let in_range = match operands.get(Role::Coordinate).filter(|_| self.policy.memory_safety) {
            Some(coordinate) => {
                let (coordinate, size) = (self.b.unsigned(coordinate), self.size(texture, None));
                let lanes = self.b.binary(Op::Less, coordinate, size);
                self.compute(Op::All, &[lanes], Type::BOOL)
            }
            None => self.b.number(Type::BOOL, 1),
        };
        self.conditional(in_range, true, None, |this| {
            this.issue(ImageAction::Store, &operands, Type::Void)
        })
    }

    fn sample(
        &mut self,
        action: ImageAction,
        texture: Texture,
        mut operands: Operands,
        ty: Type<'db>,
    ) -> ValueId {
        if texture.image.dimension == Dimension::Cube && self.policy.memory_safety {
            // A direction that is not a number makes some drivers read out of bounds.
            operands.update(Role::Coordinate, |direction| {
                let ty = self.b.ty(direction);
                let (is_nan, zero) = (
                    self.b.op(Op::IsNan, &[direction], ty.with_scalar(Scalar::Bool)),
                    self.b.zero(ty),
                );
                self.b.select(is_nan, zero, direction)
            });
        }
        self.merge_layer(&mut operands);
        if self.policy.total_arithmetic {
            operands.update(Role::Bias, |bias| self.clamp(bias, -16.0, MAX_BIAS.into()));
        }
        if action == ImageAction::Sample
            && operands.get(Role::Offset).is_some_and(|it| self.b.f.constant(it).is_none())
        {
            self.b.fail(
                relight_hir::Code::NotConstant,
                "samples a texture with an offset that is not a constant",
            );
        }
        if operands.sparse || operands.get(Role::Reference).is_some() {
            return self.issue(action, &operands, ty);
        }
        if action == ImageAction::Gather && operands.get(Role::Component).is_none() {
            operands.set(Role::Component, self.b.u32(0));
        }
        let texel = self.issue(action, &operands, Type::Vector(texture.image.scalar(), 4));
        self.b.truncate(texel, ty.lanes())
    }

    fn keep_inside(&mut self, texture: Texture, coordinate: ValueId) -> ValueId {
        let (ty, size) = (self.b.ty(coordinate), self.size(texture, None));
        let (size, half, one) =
            (self.convert(size, ty), self.b.float(ty, 0.5), self.b.float(ty, 1.0));
        let low = self.b.binary(Op::Divide, half, size);
        let high = self.b.binary(Op::Subtract, one, low);
        self.b.op(Op::Clamp, &[coordinate, low, high], ty)
    }
}
