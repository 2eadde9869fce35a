use std::fmt;
use std::str::FromStr;

/// The version of Vulkan that a module is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Target {
    /// SPIR-V 1.0.
    Vulkan1_0,
    /// SPIR-V 1.3.
    #[default]
    Vulkan1_1,
    /// Vulkan 1.1 with `VK_KHR_spirv_1_4`.
    Vulkan1_1Spirv1_4,
    /// SPIR-V 1.5.
    Vulkan1_2,
    /// SPIR-V 1.6.
    Vulkan1_3,
    /// SPIR-V 1.6.
    Vulkan1_4,
}

impl Target {
    /// Every target, from the oldest.
    pub const ALL: [Self; 6] = [
        Self::Vulkan1_0,
        Self::Vulkan1_1,
        Self::Vulkan1_1Spirv1_4,
        Self::Vulkan1_2,
        Self::Vulkan1_3,
        Self::Vulkan1_4,
    ];

    /// The name that `--target-env` takes, such as `vulkan1.1`.
    pub fn name(self) -> &'static str {
        ["vulkan1.0", "vulkan1.1", "vulkan1.1spirv1.4", "vulkan1.2", "vulkan1.3", "vulkan1.4"]
            [self as usize]
    }

    /// The version of SPIR-V, such as `(1, 3)`.
    pub fn spirv_version(self) -> (u8, u8) {
        (1, [0, 3, 4, 5, 6, 6][self as usize])
    }

    /// The version word of a module's header.
    pub(crate) fn version(self) -> u32 {
        u32::from_be_bytes([0, self.spirv_version().0, self.spirv_version().1, 0])
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|target| target.name() == name);
        found.ok_or_else(|| format!("expected one of {}", Self::ALL.map(Self::name).join(", ")))
    }
}
