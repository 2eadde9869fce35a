//! A temporary folder of files, in which to run the command line.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, bytes) in files {
            let path = folder.0.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        folder
    }

    /// The exit status, standard output and standard error.
    pub fn run(&self, args: &str) -> (i32, Vec<u8>, String) {
        let output = Command::new(env!("CARGO_BIN_EXE_relight"))
            .current_dir(&self.0)
            .args(args.split(' '))
            .output()
            .unwrap();
        (output.status.code().unwrap(), output.stdout, String::from_utf8(output.stderr).unwrap())
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}
