//! Tells the crate how far it is optimized, which decides how much stack it needs.

fn main() {
    let level = std::env::var("OPT_LEVEL").unwrap_or_default();
    println!("cargo::rustc-env=RELIGHT_OPT_LEVEL={level}");
    println!("cargo::rerun-if-changed=build.rs");
}
