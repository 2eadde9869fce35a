use std::assert_matches;
use std::process::Command;

#[test]
fn the_program_has_its_shaders() {
    let output = Command::new(env!("CARGO_BIN_EXE_build-script")).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("workgroups of [64, 1, 1]\n  32 bytes each, at binding 1\n"), "{text}");
    let sizes: Vec<u32> = text.split(' ').filter_map(|it| it.parse().ok()).collect();
    assert_matches!(sizes[..], [.., linear, gamma] if 0 < linear && linear < gamma, "{text}");
}
