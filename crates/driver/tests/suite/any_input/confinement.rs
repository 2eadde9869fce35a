//! What a shader can make the compiler read.

use std::sync::{Arc, Mutex};

use relight::{Compiler, Options};

use crate::folder::Folder;

fn with_secrets() -> Folder {
    Folder::of(&[
        ("mod/own.h", "#define VALUE 1"),
        ("engine/lib.h", "#define VALUE 2"),
        ("secret.h", "#define VALUE 3"),
        ("mod-other/secret.h", "#define VALUE 4"),
        ("other/wesl.toml", "[package]\nroot = '.'"),
        ("other/secret.wesl", "public const value = 5;"),
    ])
}

/// Whether an include is found when it is confined. It must be found when it is not.
fn includes(folder: &Folder, name: &str) -> bool {
    folder.write("mod/a.hlsl", format!("#include \"{name}\"\nstatic int x = VALUE;"));
    folder.succeed("check mod/a.hlsl -I engine");
    let (status, _, message) =
        folder.run("check mod/a.hlsl -I engine --confine mod --confine engine");
    assert!(status == 0 || status == 1 && message.contains("confined"), "{message}");
    status == 0
}

#[test]
fn includes_stay_inside() {
    let folder = with_secrets();
    let whole = |name| folder.path(name).display().to_string();
    for name in ["own.h", "OWN.H", "lib.h", "../engine/lib.h", "../mod/own.h"] {
        assert!(includes(&folder, name), "{name}");
    }
    for name in [
        "../secret.h",
        "..\\SECRET.H",
        "x/../../secret.h",
        "../mod-other/secret.h",
        &whole("secret.h"),
    ] {
        assert!(!includes(&folder, name), "{name}");
    }
    folder.write("mod/a.hlsl", "#if __has_include(\"../secret.h\")\n#error seen\n#endif");
    folder.succeed("check mod/a.hlsl --confine mod");
    folder.write("mod/a.hlsl", "#include \"../secret.h\"");
    folder.succeed("check mod/a.hlsl --confine .");
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_to_the_inside() {
    let folder = with_secrets();
    for (link, to) in [
        ("mod/in.h", "../engine/lib.h"),
        ("mod/out.h", "../secret.h"),
        ("mod/up", ".."),
        ("alias", "mod"),
    ] {
        std::os::unix::fs::symlink(to, folder.path(link)).unwrap();
    }
    assert!(includes(&folder, "in.h"));
    for name in ["out.h", "OUT.H", "up/secret.h", "UP/secret.h"] {
        assert!(!includes(&folder, name), "{name}");
    }
    assert!(includes(&folder, "own.h"));
    folder.succeed("check alias/a.hlsl --confine alias");
    folder.succeed("check mod/a.hlsl --confine alias");
}

#[cfg(unix)]
#[test]
fn an_include_is_never_a_pipe() {
    let folder = Folder::of(&[("a.hlsl", "#include \"pipe\"")]);
    assert!(
        std::process::Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success()
    );
    assert!(folder.run("check a.hlsl").2.starts_with("error[missing-include]"));
}

#[test]
fn a_manifest_leads_nowhere_else() {
    let folder = with_secrets();
    for (manifest, package) in [
        ("[package]\nroot = '.'\n[dependencies]\nother = { path = '../other' }", "other"),
        ("[package]\nroot = '../other'", "package"),
    ] {
        folder.write("mod/wesl.toml", manifest);
        folder.write("mod/a.wesl", format!("const x = {package}::secret::value;"));
        folder.succeed("check mod/a.wesl");
        folder.succeed("check mod/a.wesl --confine mod --confine other");
        assert_eq!(folder.run("check mod/a.wesl --confine mod").0, 1, "{manifest}");
    }
}

#[test]
fn a_loader_is_not_asked_and_what_was_read_before_is_hidden() {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = asked.clone();
    let mut compiler = Compiler::with_loader(move |path| {
        log.lock().unwrap().push(path.to_owned());
        Ok(Vec::new())
    });
    for (folder, name) in [("mod", "../secret.h"), (".", "../../secret.h"), (".", "/secret.h")] {
        compiler.set_file("mod/a.hlsl", format!("#include \"{name}\""));
        let confined = Options::default().confine_to(folder);
        assert!(compiler.check("mod/a.hlsl", &confined).is_err());
        assert!(asked.lock().unwrap().is_empty());
        assert!(compiler.check("mod/a.hlsl", &Options::default()).is_ok());
        assert!(compiler.check("mod/a.hlsl", &confined).is_err());
        asked.lock().unwrap().clear();
    }
}
