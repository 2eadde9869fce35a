//! The shaders were compiled by `build.rs`, so this program does not depend on relight.

mod particles {
    include!(concat!(env!("OUT_DIR"), "/shaders/particles.rs"));
}

const LINEAR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/shaders/present.GAMMA-0.spv"));
const GAMMA: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/shaders/present.GAMMA-1.spv"));

fn main() {
    use particles::{WORDS, bindings, entry_points, types};

    println!("particles: {} words", WORDS.len());
    println!("  workgroups of {:?}", entry_points::advance::WORKGROUP_SIZE);
    println!(
        "  {} bytes each, at binding {}",
        size_of::<types::Particle>(),
        bindings::particles::BINDING
    );
    println!("present: {} bytes, or {} with gamma", LINEAR.len(), GAMMA.len());
}
