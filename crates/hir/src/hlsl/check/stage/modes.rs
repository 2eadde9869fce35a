//! The execution modes that an entry point's attributes ask for.

use super::ports::{Builder, PRIMITIVES};
use crate::hlsl::check::attributes::Attribute;
use crate::{Mode, ModeKind, Stage};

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
    pub(super) fn mode(&mut self, kind: ModeKind, number: Option<u32>) {
        let mode = Mode::Named(kind, number);
        if !self.modes.contains(&mode) {
            self.modes.push(mode);
        }
    }

    /// The numbers of the modes that are of one of these kinds.
    pub(super) fn given(&self, kinds: &[ModeKind]) -> Vec<Option<u32>> {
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

    pub(super) fn required(&mut self, name: &str) -> Option<Attribute<'db>> {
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

    pub(super) fn read_attributes(&mut self) {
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

    pub(super) fn check_modes(&mut self) {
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
}
