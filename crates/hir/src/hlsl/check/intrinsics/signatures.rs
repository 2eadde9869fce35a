//! Intrinsics and methods as an editor shows them. `#` in a form stands for the name.

use super::arithmetic::Composed as C;
use super::textures::sampling;
use super::{Class, Intrinsic, intrinsic_names};
use crate::hlsl::objects::{self, Object, ObjectKind, Texture, Usage};
use crate::hlsl::ty::{Element, Ty};
use crate::{
    AtomicOp, Db, Dimension, Image, ImageAction, ImageOperand as Role, Op, SubgroupOp as G, Type,
};

fn same_parameters(name: &str, count: u8) -> String {
    let names: &[&str] = match name {
        "atan2" => &["y", "x"],
        "clamp" => &["x", "low", "high"],
        "faceforward" => &["normal", "incident", "reference"],
        "ldexp" => &["x", "exponent"],
        "lerp" => &["x", "y", "s"],
        "reflect" => &["incident", "normal"],
        "smoothstep" => &["low", "high", "x"],
        "step" => &["edge", "x"],
        _ => &["x", "y", "z"][..count.into()],
    };
    names.iter().map(|it| format!("T {it}")).collect::<Vec<_>>().join(", ")
}

/// `place` is the parameter that says where, and `ty` the type of what is there.
fn atomic_forms(atomic: super::memory::Atomic, place: &str, ty: &str) -> Vec<String> {
    let compared = if atomic.op == AtomicOp::CompareExchange {
        format!("{ty} expected, ")
    } else {
        String::new()
    };
    let form = |rest: &str| format!("void #({place}, {compared}{ty} value{rest})");
    let with_old = atomic.gives_old.then(|| form(&format!(", out {ty} old")));
    [form("")].into_iter().chain(with_old).collect()
}

/// With the class of `T`, if any has one.
fn forms(name: &str, intrinsic: Intrinsic) -> (Vec<String>, Option<Class>) {
    use Class::{Any, AnyFloat, Float, Integer, Number};
    use Intrinsic as I;
    let same = |result: &str, count, class| {
        (vec![format!("{result} #({})", same_parameters(name, count))], Some(class))
    };
    let (forms, class): (&[&str], _) = match intrinsic {
        I::Map(_, class, count) => return same("T", count, class),
        I::MapTo(_, class, element) => return same(&format!("{}N", element.name()), 1, class),
        I::Reinterpret(Element::U32) => {
            (&["uintN #(T x)", "void #(doubleN x, out uintN low, out uintN high)"], Some(Number))
        }
        I::Reinterpret(element) => return same(&format!("{}N", element.name()), 1, Number),
        I::Geometric(Op::Cross, _) => (&["float3 #(float3 x, float3 y)"], None),
        I::Geometric(Op::Dot, _) => {
            (&["float #(floatN x, floatN y)", "int #(intN x, intN y)"], None)
        }
        I::Geometric(Op::Refract, _) => {
            (&["floatN #(floatN incident, floatN normal, float ratio)"], None)
        }
        I::Geometric(op, count) => {
            let result = if matches!(op, Op::Length | Op::Distance) { "float" } else { "floatN" };
            let parameters = same_parameters(name, count).replace("T ", "floatN ");
            return (vec![format!("{result} #({parameters})")], None);
        }
        I::Composed(composed, count) => match composed {
            C::AsDouble => (&["doubleN #(uintN low, uintN high)"], None),
            C::Determinant => (&["float #(floatNxN m)"], None),
            C::Frexp => (&["T #(T x, out T exponent)"], Some(Float)),
            C::FromHalf => (&["floatN #(uintN bits)"], None),
            C::IsFinite | C::IsNormal => return same("boolN", count, AnyFloat),
            C::Ldexp | C::Log10 => return same("T", count, Float),
            C::Logical(_) => (&["boolN #(boolN x, boolN y)"], None),
            C::Mad => return same("T", count, Number),
            C::Modf => (&["T #(T x, out T whole)"], Some(Float)),
            C::Reciprocal => return same("T", count, AnyFloat),
            C::Reduce(_) => return same("bool", count, Any),
            C::SinCos => (&["void #(T x, out T sine, out T cosine)"], Some(Float)),
            C::ToHalf => (&["uintN #(floatN x)"], None),
            C::Transpose => (&["floatMxN #(floatNxM m)"], None),
        },
        I::Multiply => (
            &[
                "floatN #(floatNxM m, floatM column)",
                "floatM #(floatN row, floatNxM m)",
                "floatNxK #(floatNxM a, floatMxK b)",
                "float #(floatN a, floatN b)",
                "T #(float scale, T x)",
            ],
            Some(Number),
        ),
        I::Wave(op, class) => match op {
            G::Elect => (&["bool #()"], None),
            G::All | G::Any => (&["bool #(bool vote)"], None),
            G::Ballot => (&["uint4 #(bool vote)"], None),
            G::Count(_) => (&["uint #(bool vote)"], None),
            G::AllEqual => return same("boolN", 1, class),
            G::Shuffle | G::QuadBroadcast => (&["T #(T x, uint lane)"], Some(class)),
            _ => return same("T", 1, class),
        },
        I::Input(_) => (&["uint #()"], None),
        I::Barrier(_) => (&["void #()"], None),
        I::FlaggedBarrier => (&["void #(uint memory, uint scope)"], None),
        I::Atomic(atomic) => return (atomic_forms(atomic, "inout T place", "T"), Some(Integer)),
        I::Interpolate(_, 1) => (&["T #(T input)"], Some(Float)),
        I::Interpolate(..) if name.ends_with("Snapped") => {
            (&["T #(T input, int2 offset)"], Some(Float))
        }
        I::Interpolate(..) => (&["T #(T input, uint index)"], Some(Float)),
        I::Select => (&["T #(boolN condition, T yes, T no)"], Some(Any)),
        I::Print => (&["void #(string format, ...)"], None),
        I::DispatchMesh => (&["void #(uint x, uint y, uint z, Payload payload)"], None),
        I::LoadAddress => (&["T #<T>(uint64_t address, uint alignment = 4)"], None),
        I::StoreAddress => (&["void #<T>(uint64_t address, T value, uint alignment = 4)"], None),
        I::CastPointer { .. } => {
            (&["vk::BufferPointer<T> #<T>(vk::BufferPointer<U> pointer)"], None)
        }
        I::ExecutionMode { .. } => (&["void #(uint mode, ...)"], None),
        I::Unsupported => (&[], None),
    };
    (forms.iter().map(|&it| it.to_owned()).collect(), class)
}

/// Empty for a name that is no intrinsic, or that relight does not compile.
pub(in crate::hlsl) fn intrinsic_signatures(name: &str) -> Vec<String> {
    let Some((forms, class)) = Intrinsic::from_name(name).map(|it| forms(name, it)) else {
        return Vec::new();
    };
    let spell = |form: String| {
        let bound = match class.filter(|_| form.contains("T ")) {
            Some(Class::Float | Class::AnyFloat) => ", where T holds floats",
            Some(Class::Integer) => ", where T holds integers",
            Some(Class::Number) => ", where T holds numbers",
            Some(Class::Any) | None => "",
        };
        form.replace('#', name) + bound
    };
    forms.into_iter().map(spell).collect()
}

#[derive(Default)]
struct Methods(Vec<(String, String)>);

impl Methods {
    fn add(&mut self, name: &str, form: impl AsRef<str>) {
        self.0.push((name.to_owned(), form.as_ref().replace('#', name)));
    }

    fn of_bytes(&mut self, usage: Usage) {
        for suffix in ["", "2", "3", "4"] {
            self.add(&format!("Load{suffix}"), format!("uint{suffix} #(uint offset)"));
            if usage != Usage::Read {
                self.add(
                    &format!("Store{suffix}"),
                    format!("void #(uint offset, uint{suffix} value)"),
                );
            }
        }
        self.add("GetDimensions", "void #(out uint size)");
        for name in intrinsic_names().filter(|_| usage != Usage::Read) {
            if let Some(Intrinsic::Atomic(atomic)) = Intrinsic::from_name(name) {
                let ty = if atomic.is_bitwise { "float" } else { "uint" };
                atomic_forms(atomic, "uint offset", ty).iter().for_each(|it| self.add(name, it));
            }
        }
    }

    fn of_structured(&mut self, usage: Usage, element: &str) {
        match usage {
            Usage::Append => self.add("Append", format!("void #({element} value)")),
            Usage::Consume => self.add("Consume", format!("{element} #()")),
            _ => self.add("Load", format!("{element} #(uint index)")),
        }
        self.add("GetDimensions", "void #(out uint count, out uint stride)");
        if matches!(usage, Usage::Write | Usage::Ordered) {
            self.add("IncrementCounter", "uint #()");
            self.add("DecrementCounter", "uint #()");
        }
    }

    fn of_texture(&mut self, texture: Texture, image: Image, texel: &str) {
        let sample = if image.multisampled { "int index" } else { "" };
        if image.dimension == Dimension::Subpass {
            return self.add("SubpassLoad", format!("{texel} #({sample})"));
        }
        if image.dimension != Dimension::Cube {
            let count =
                image.coordinates() + u8::from(image.arrayed) + u8::from(image.has_levels());
            let has_offset = texture.usage == Usage::Read && image.dimension != Dimension::Buffer;
            let location = format!("{} location", lanes("int", count));
            let offset = if has_offset { offset(image) } else { String::new() };
            self.add("Load", format!("{texel} #({})", list([&location, sample, &offset])));
        }
        let extents = ["width", "height", "depth"].into_iter().take(image.extents().into());
        let sizes = extents.chain(image.arrayed.then_some("layers"));
        let sizes = sizes.chain(image.multisampled.then_some("samples"));
        let sizes = sizes.map(|it| format!("out uint {it}")).collect::<Vec<_>>().join(", ");
        self.add("GetDimensions", format!("void #({sizes})"));
        if image.has_levels() {
            self.add("GetDimensions", format!("void #(uint level, {sizes}, out uint levels)"));
        } else if image.multisampled {
            self.add("GetSamplePosition", "float2 #(int index)");
        }
    }

    fn of_sampled(&mut self, image: Image, texel: &str, scalar: &str) {
        const NAMES: &str = "Sample SampleLevel SampleBias SampleGrad SampleCmp SampleCmpLevelZero \
            SampleCmpLevel SampleCmpBias SampleCmpGrad Gather GatherRed GatherGreen GatherBlue \
            GatherAlpha GatherCmp GatherCmpRed CalculateLevelOfDetail CalculateLevelOfDetailUnclamped";
        for (name, (action, roles)) in NAMES.split(' ').filter_map(|it| Some((it, sampling(it)?))) {
            let compares = roles.contains(&Role::Reference);
            let result = match (action, image.dimension) {
                (ImageAction::Gather, Dimension::D1 | Dimension::D3) => continue,
                (_, Dimension::D3) if compares => continue,
                (ImageAction::Gather, _) => &lanes(scalar, 4),
                (ImageAction::Sample, _) if !compares => texel,
                _ => "float",
            };
            let sampler = match (image.combined, compares) {
                (true, _) => "",
                (_, true) => "SamplerComparisonState s",
                _ => "SamplerState s",
            };
            let (is_query, direction) =
                (action == ImageAction::LevelOfDetail, lanes("float", image.coordinates()));
            let count = image.coordinates() + u8::from(image.arrayed && !is_query);
            let mut parameters =
                vec![sampler.to_owned(), format!("{} location", lanes("float", count))];
            parameters.extend(roles.iter().map(|role| match role {
                Role::GradientX => format!("{direction} dx"),
                Role::GradientY => format!("{direction} dy"),
                Role::Reference => "float reference".to_owned(),
                Role::Bias => "float bias".to_owned(),
                _ => "float level".to_owned(),
            }));
            parameters
                .extend((!is_query && image.dimension != Dimension::Cube).then(|| offset(image)));
            self.add(name, format!("{result} #({})", list(parameters.iter().map(String::as_str))));
        }
    }
}

fn lanes(scalar: &str, count: u8) -> String {
    if count == 1 { scalar.to_owned() } else { format!("{scalar}{count}") }
}

fn offset(image: Image) -> String {
    format!("{} offset = 0", lanes("int", image.coordinates()))
}

fn list<'a>(parameters: impl IntoIterator<Item = &'a str>) -> String {
    parameters.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(", ")
}

/// The name and the signature of each. Those of a ray query are in the prelude.
pub(in crate::hlsl) fn method_signatures<'db>(
    db: &'db dyn Db,
    object: Object<'db>,
) -> Vec<(String, String)> {
    let (mut methods, element) = (Methods::default(), object.element(db).display(db));
    match object.kind(db) {
        ObjectKind::Texture(texture)
            if let Type::Image(image) = objects::contents(db, Ty::Object(object), None) =>
        {
            if image.has_levels() && texture.usage == Usage::Read {
                methods.of_sampled(image, &element, object.texel(db).0.name());
            }
            methods.of_texture(texture, image, &element);
        }
        ObjectKind::Structured(usage) => methods.of_structured(usage, &element),
        ObjectKind::Bytes(usage) => methods.of_bytes(usage),
        ObjectKind::Stream(_) => {
            methods.add("Append", format!("void #({element} vertex)"));
            methods.add("RestartStrip", "void #()");
        }
        ObjectKind::Pointer => methods.add("Get", format!("{element} #()")),
        _ => {}
    }
    methods.0
}
