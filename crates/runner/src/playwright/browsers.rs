//! Which browsers are on this machine. Nothing here starts or downloads one.

use std::env;
use std::path::{Path, PathBuf};

use truegreen_evidence::{Problem, Result};

use super::Install;

/// Whether the Chromium that this Playwright starts for headless tests has been downloaded.
pub fn has_own_chromium(install: &Install) -> bool {
    let marker = || {
        let core = install.core_folder()?;
        let listing: serde_json::Value =
            serde_json::from_slice(&std::fs::read(core.join("browsers.json")).ok()?).ok()?;
        let shell =
            listing["browsers"].as_array()?.iter().find(|browser| browser["name"] == "chromium-headless-shell")?;
        let folder = format!("chromium_headless_shell-{}", shell["revision"].as_str()?);
        Some(downloads(&core)?.join(folder).join("INSTALLATION_COMPLETE"))
    };
    marker().is_some_and(|marker| marker.exists())
}

fn downloads(core: &Path) -> Option<PathBuf> {
    match env::var_os("PLAYWRIGHT_BROWSERS_PATH").filter(|path| !path.is_empty()) {
        Some(path) if path == "0" => return Some(core.join(".local-browsers")),
        Some(path) => return Some(path.into()),
        None => {}
    }
    let caches = match env::consts::OS {
        "windows" => env::var_os("LOCALAPPDATA")?.into(),
        "macos" => env::home_dir()?.join("Library/Caches"),
        _ => env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")))?,
    };
    Some(caches.join("ms-playwright"))
}

pub fn system_chromium() -> Option<PathBuf> {
    const NAMES: [&str; 7] = [
        "chromium-headless-shell",
        "chromium",
        "chromium-browser",
        "google-chrome",
        "google-chrome-stable",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    ];
    NAMES.iter().find_map(|name| which::which(name).ok())
}

/// What `--browser-path` names: a file, or a command on the `PATH`.
pub fn resolve(path: &str, cwd: &Path) -> Result<PathBuf> {
    let found = which::which(cwd.join(path)).or_else(|_| which::which(path));
    found.map_err(|_| {
        let message = format!("--browser-path or TRUEGREEN_BROWSER_PATH names {path:?}, which is not a program.");
        Problem::new("no-browser", message, "Give the path of a Chromium. `truegreen doctor` looks for one.")
    })
}
