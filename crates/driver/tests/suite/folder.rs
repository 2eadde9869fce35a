//! A temporary folder in which to run the program.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::SystemTime;

use tempfile::TempDir;

pub const RELIGHT: &str = env!("CARGO_BIN_EXE_relight");

pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        Self::of(files)
    }

    pub fn of<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn modified(&self, name: &str) -> SystemTime {
        self.path(name).metadata().unwrap().modified().unwrap()
    }

    /// The files below a folder, in order and with `/` in their paths.
    pub fn list(&self, name: &str) -> Vec<String> {
        let top = self.path(name);
        let entries =
            walkdir::WalkDir::new(&top).into_iter().flatten().filter(|it| it.file_type().is_file());
        let name = |it: walkdir::DirEntry| {
            it.path().strip_prefix(&top).unwrap().to_str().unwrap().replace('\\', "/")
        };
        let mut names: Vec<_> = entries.map(name).collect();
        names.sort();
        names
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(RELIGHT);
        command.current_dir(&self.0).args(args.split(' '));
        command
    }

    /// The exit status, standard output and standard error.
    pub fn run(&self, args: &str) -> (i32, Vec<u8>, String) {
        finish(&mut self.command(args))
    }

    /// The standard output of a run that must succeed.
    pub fn succeed(&self, args: &str) -> Vec<u8> {
        let (status, output, message) = self.run(args);
        assert_eq!(status, 0, "{args}: {message}");
        output
    }
}

pub fn finish(command: &mut Command) -> (i32, Vec<u8>, String) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    (output.status.code().unwrap(), output.stdout, String::from_utf8(output.stderr).unwrap())
}
