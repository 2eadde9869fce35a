//! Runs Make, and CMake with Ninja, on copies of the examples.

#![cfg(unix)]

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::folder::{Folder, RELIGHT, finish};

/// A name with each character that a depfile escapes.
const ODD: &str = "shaders/odd $name #1: é.hlsli";

fn copy_of_example() -> Folder {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/build_systems");
    let names = [
        "Makefile",
        "CMakeLists.txt",
        "shaders/fill.wgsl",
        "shaders/sky.frag.hlsl",
        "shaders/colors.hlsli",
    ];
    Folder::of(&names.map(|name| (name, fs::read(example.join(name)).unwrap())))
}

fn run(folder: &Folder, program: &str, args: &[&str]) -> String {
    let (status, output, message) =
        finish(Command::new(program).args(args).current_dir(folder.path("")));
    let output = String::from_utf8(output).unwrap();
    assert_eq!(status, 0, "{output}{message}");
    output
}

/// Writes a file, and dates it after the outputs however coarse the clock is.
fn edit(folder: &Folder, name: &str, text: &str) {
    let built = folder.modified("build/sky.frag.spv");
    folder.write(name, text);
    while folder.modified(name) <= built {
        std::thread::sleep(Duration::from_millis(5));
        File::open(folder.path(name)).unwrap().set_modified(std::time::SystemTime::now()).unwrap();
    }
    std::thread::sleep(Duration::from_millis(20));
}

/// `build` returns what the tool printed, which names each shader that it compiled.
fn follows_includes(folder: &Folder, build: impl Fn() -> String) {
    let compiled = || {
        let log = build();
        ["fill", "sky"].into_iter().filter(|it| log.contains(it)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(compiled(), "fill sky");
    assert_eq!(compiled(), "");

    let colors = folder.read_text("shaders/colors.hlsli");
    folder.write(ODD, &colors);
    edit(folder, "shaders/colors.hlsli", &format!("#include \"{}\"", &ODD["shaders/".len()..]));
    assert_eq!(compiled(), "sky");
    assert_eq!(compiled(), "");

    let before = folder.read("build/sky.frag.spv");
    edit(folder, ODD, &colors.replace("0.9", "0.8"));
    assert_eq!(compiled(), "sky");
    assert_ne!(folder.read("build/sky.frag.spv"), before);

    fs::remove_file(folder.path(ODD)).unwrap();
    edit(folder, "shaders/colors.hlsli", &colors);
    assert_eq!(compiled(), "sky");
    assert_eq!(folder.read("build/sky.frag.spv"), before);
    assert_eq!(before, folder.succeed("compile shaders/sky.frag.hlsl -o -"));
}

#[test]
fn make_rebuilds_just_what_an_include_reaches() {
    let folder = copy_of_example();
    follows_includes(&folder, || run(&folder, "make", &[&format!("RELIGHT={RELIGHT}")]));
}

#[test]
fn cmake_with_ninja_rebuilds_just_what_an_include_reaches() {
    let folder = copy_of_example();
    run(&folder, "cmake", &["-G", "Ninja", "-B", "build", &format!("-DRELIGHT={RELIGHT}")]);
    follows_includes(&folder, || run(&folder, "cmake", &["--build", "build"]));
}

#[test]
fn bash_completes_commands_and_options() {
    let folder = copy_of_example();
    folder.write("relight.bash", folder.succeed("completions bash"));
    let complete = |words: &str, last: &str| {
        let script = format!(
            "source relight.bash; COMP_WORDS=({words} {last}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _relight relight {last} ${{COMP_WORDS[COMP_CWORD - 1]}}; echo ${{COMPREPLY[@]}}"
        );
        run(&folder, "bash", &["-c", &script])
    };
    assert_eq!(complete("relight", "wa"), "watch\n");
    assert_eq!(complete("relight compile", "--targ"), "--target-env\n");
}
