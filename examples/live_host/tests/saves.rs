//! Runs the host, saves its shader as an editor does, and looks at the picture.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn each_save_redraws_and_an_error_keeps_the_picture() {
    let folder = tempfile::tempdir().unwrap();
    let [shader, draft, picture] = ["a.wgsl", "draft", "a.png"].map(|it| folder.path().join(it));
    let save = |before: &str, color: &str| {
        let main = format!("@fragment fn main() -> @location(0) vec4f {{ return {color}; }}");
        fs::write(&draft, format!("{before}\n{main}")).unwrap();
        fs::rename(&draft, &shader).unwrap();
    };
    save("", "vec4(1, 0, 0, 1)");
    let mut command = Command::new(env!("CARGO_BIN_EXE_live-host"));
    command.args([&shader, &picture]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut host = Running(command.spawn().unwrap());
    let (sender, lines) = mpsc::channel();
    let stdout = BufReader::new(host.0.stdout.take().unwrap());
    std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));

    let expect = |status: &str, pixel: [u8; 4]| {
        // The timeout only turns a hang into a failure.
        while !lines.recv_timeout(Duration::from_secs(120)).unwrap().contains(status) {}
        let file = BufReader::new(File::open(&picture).unwrap());
        let mut image = png::Decoder::new(file).read_info().unwrap();
        assert_eq!(image.next_row().unwrap().unwrap().data()[..4], pixel);
    };
    expect("new pipeline", [255, 0, 0, 255]);
    save("", "vec4(0, 0.2, 1, 1)");
    expect("new pipeline", [0, 51, 255, 255]);
    save("", "vec4(0, 1");
    expect("last good", [0, 51, 255, 255]);
    save("// Only a comment.", "vec4(0, 0.2, 1, 1)");
    expect("same code", [0, 51, 255, 255]);
    save("@group(0) @binding(0) var<uniform> tint: vec4f;", "tint");
    expect("last good", [0, 51, 255, 255]);
}
