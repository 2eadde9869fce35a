//! `relight watch`, followed through its events.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::folder::Folder;
use serde_json::Value;

const PROJECT: &str =
    "include = 'lib'\n[[shader]]\nfiles = 'shaders/**/*.hlsl'\nstage = 'fragment'\n";
const USER: &str = "#include \"tint.hlsli\"\nfloat4 main() : SV_Target { return TINT; }";
const ALONE: &str = "float4 main() : SV_Target { return 1; }";

struct Watch {
    child: Child,
    events: Receiver<Value>,
    folder: Folder,
}

impl Watch {
    fn start(files: &[(&str, &str)]) -> Self {
        Self::with_options(files, "")
    }

    fn with_options(files: &[(&str, &str)], options: &str) -> Self {
        let folder = Folder::of(files);
        let mut command = folder.command(&format!("watch --message-format json{options}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (mut lines, (sender, events)) =
            (BufReader::new(child.stdout.take().unwrap()).lines(), channel());
        std::thread::spawn(move || {
            lines.try_for_each(|it| sender.send(serde_json::from_str(&it.ok()?).unwrap()).ok())
        });
        Self { child, events, folder }
    }

    /// Skips to the next event of a kind. The limit only keeps a failure from hanging.
    fn next(&self, kind: &str) -> Value {
        let mut events = std::iter::repeat_with(|| {
            self.events.recv_timeout(Duration::from_secs(60)).expect(kind)
        });
        events.find(|it| it["event"] == kind).unwrap()
    }

    /// Waits for a build that writes this output and no other.
    fn expect_only(&self, name: &str) {
        let output = self.next("written")["output"].as_str().unwrap().replace('\\', "/");
        assert!(output.ends_with(name), "{output}");
        assert_eq!(self.next("finished")["written"], 1);
    }

    /// As many editors do, so that the file is never seen half written.
    fn save_by_rename(&self, name: &str, text: &str) {
        self.folder.write("saving", text);
        fs::create_dir_all(self.folder.path(name).parent().unwrap()).unwrap();
        fs::rename(self.folder.path("saving"), self.folder.path(name)).unwrap();
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn a_save_rewrites_only_what_changed_and_an_error_keeps_the_last_output() {
    let watch = Watch::start(&[
        ("relight.toml", PROJECT),
        ("shaders/user.hlsl", USER),
        ("shaders/alone.hlsl", ALONE),
        ("lib/tint.hlsli", "#define TINT 1"),
    ]);
    let folder = &watch.folder;
    assert_eq!(watch.next("finished")["written"], 2);
    let untouched = folder.modified("build/shaders/alone.spv");

    folder.write("lib/tint.hlsli", "#define TINT 2");
    watch.expect_only("build/shaders/user.spv");
    let good = folder.succeed("compile shaders/user.hlsl -I lib --stage fragment -o -");
    assert_eq!(folder.read("build/shaders/user.spv"), good);

    watch.save_by_rename("lib/tint.hlsli", "#define TINT missing");
    assert_eq!(watch.next("failed")["diagnostics"][0]["code"], "unknown-name");
    assert_eq!(watch.next("finished")["failed"], 1);
    assert_eq!(folder.read("build/shaders/user.spv"), good);

    watch.save_by_rename("lib/tint.hlsli", "// The same again.\n#define TINT 2");
    let finished = watch.next("finished");
    assert_eq!((&finished["failed"], &finished["unchanged"]), (&0.into(), &2.into()));
    assert_eq!(folder.modified("build/shaders/alone.spv"), untouched);
}

#[test]
fn new_files_and_folders_are_noticed() {
    let watch = Watch::start(&[("relight.toml", PROJECT), ("shaders/user.hlsl", USER)]);
    assert_eq!(watch.next("failed")["diagnostics"][0]["code"], "missing-include");
    watch.save_by_rename("lib/tint.hlsli", "#define TINT 1");
    watch.expect_only("user.spv");
    watch.save_by_rename("shaders/new/deep/alone.hlsl", ALONE);
    watch.expect_only("shaders/new/deep/alone.spv");

    // As when a branch is checked out.
    fs::remove_dir_all(watch.folder.path("lib")).unwrap();
    for tint in ["#define TINT 2", "#define TINT 3"] {
        watch.folder.write("lib/tint.hlsli", tint);
        watch.expect_only("user.spv");
    }
    // This one is found before the one in `lib`.
    watch.save_by_rename("shaders/tint.hlsli", "#define TINT 4");
    watch.expect_only("user.spv");
}

#[test]
fn the_project_file_is_followed_through_its_mistakes() {
    let watch = Watch::start(&[("relight.toml", "stripp = true"), ("shaders/alone.hlsl", ALONE)]);
    assert_eq!(watch.next("aborted")["diagnostics"][0]["code"], "project");
    for project in [PROJECT.to_owned(), format!("{PROJECT}strip = true")] {
        watch.save_by_rename("relight.toml", &project);
        watch.expect_only("alone.spv");
    }
}

#[test]
fn deleted_outputs_are_made_again() {
    let watch = Watch::start(&[("relight.toml", PROJECT), ("shaders/alone.hlsl", ALONE)]);
    watch.expect_only("alone.spv");
    fs::rename(watch.folder.path("build"), watch.folder.path("gone")).unwrap();
    watch.expect_only("alone.spv");
}

// Windows does not let a program's current folder move.
#[cfg(unix)]
#[test]
fn a_project_whose_folder_is_replaced_is_still_followed() {
    let files = [("game/relight.toml", PROJECT), ("game/shaders/alone.hlsl", ALONE)];
    let watch = Watch::with_options(&files, " --project game");
    watch.expect_only("alone.spv");
    fs::rename(watch.folder.path("game"), watch.folder.path("old")).unwrap();
    watch.save_by_rename("game/shaders/new.hlsl", ALONE);
    watch.save_by_rename("game/relight.toml", PROJECT);
    watch.expect_only("game/build/shaders/new.spv");
}

#[test]
fn it_ends_when_nobody_reads_its_events() {
    let folder = Folder::of(&[("relight.toml", PROJECT), ("shaders/alone.hlsl", ALONE)]);
    let mut child =
        folder.command("watch --message-format json").stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let status = (0..600).find_map(|count| {
        folder.write("shaders/alone.hlsl", format!("{ALONE} // {count}"));
        std::thread::sleep(Duration::from_millis(100));
        child.try_wait().unwrap()
    });
    _ = child.kill().and_then(|()| child.wait());
    assert!(status.is_some_and(|it| it.success()));
}
