//! Installs the validator, the software Vulkan driver and the build systems that tests need.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::{run, workspace};

const PACKAGES: [&str; 6] =
    ["spirv-tools=2026.4", "mesa-lavapipe=26.2", "libvulkan-loader", "cmake", "ninja", "make"];

fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok()
}

/// The variables that put the tools in reach. Without micromamba, the machine's own are used.
pub fn environment() -> Result<Vec<(&'static str, OsString)>> {
    let prefix = workspace().join("target").join("tools");
    let stamp = prefix.join("relight-packages.txt");
    if fs::read_to_string(&stamp).ok() != Some(PACKAGES.join("\n")) {
        if !is_installed("micromamba") {
            ensure!(
                is_installed("spirv-val"),
                "the tests need SPIRV-Tools and a Vulkan driver: install micromamba, which fetches them, or the Vulkan SDK"
            );
            eprintln!(
                "micromamba is not installed, so this uses the spirv-val and Vulkan driver of the machine"
            );
            return Ok(Vec::new());
        }
        if prefix.exists() {
            fs::remove_dir_all(&prefix)?;
        }
        let mut install = Command::new("micromamba");
        run(install
            .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
            .arg(&prefix)
            .args(PACKAGES))?;
        fs::write(&stamp, PACKAGES.join("\n"))?;
    }
    let root = if cfg!(windows) { prefix.join("Library") } else { prefix };
    let library_path =
        if cfg!(target_os = "macos") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };
    let drivers = root.join("share").join("vulkan").join("icd.d");
    let driver = fs::read_dir(&drivers).ok().and_then(|mut files| files.next()?.ok());
    Ok(vec![
        ("PATH", prepended("PATH", &root.join("bin"))?),
        (library_path, prepended(library_path, &root.join("lib"))?),
        (
            "VK_DRIVER_FILES",
            driver.with_context(|| format!("no driver in {}", drivers.display()))?.path().into(),
        ),
        // With these, lavapipe's workgroup memory starts dirty, so a missing clear shows.
        ("LP_NUM_THREADS", "0".into()),
        ("MALLOC_PERTURB_", "165".into()),
    ])
}

fn prepended(variable: &str, folder: &Path) -> Result<OsString> {
    let rest: Vec<PathBuf> = env::var_os(variable).iter().flat_map(env::split_paths).collect();
    Ok(env::join_paths(std::iter::once(folder.to_owned()).chain(rest))?)
}
