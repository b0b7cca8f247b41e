//! The key that signs receipts: CI's from the environment, else one in the user's config folder.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use truegreen_evidence::{KEY_VARIABLE, Problem, Result, SigningKey, text};

use crate::write_new;

/// The user's key file, whether or not it exists yet.
pub fn local_key_path() -> Result<PathBuf> {
    let folders = etcetera::choose_base_strategy().map_err(|_| {
        Problem::new(
            "no-home",
            "This user has no home folder to keep a signing key in.",
            format!("Set {KEY_VARIABLE}."),
        )
    })?;
    Ok(folders.config_dir().join("truegreen").join("signing-key.pem"))
}

/// `from_environment` is the value of [`KEY_VARIABLE`]. CI leaves it empty on a fork's pull request.
pub fn existing_key(from_environment: Option<&str>) -> Result<Option<SigningKey>> {
    match from_environment.filter(|value| !value.trim().is_empty()) {
        Some(value) => SigningKey::parse(value).map(Some).ok_or_else(|| {
            Problem::new(
                "bad-signing-key",
                format!("{KEY_VARIABLE} is not an Ed25519 private key in PEM form."),
                "Make one with `openssl genpkey -algorithm ed25519`, and put the whole text in the variable.",
            )
        }),
        None => read(&local_key_path()?),
    }
}

/// Makes the user's key when there is none.
pub fn signing_key(from_environment: Option<&str>) -> Result<SigningKey> {
    if let Some(key) = existing_key(from_environment)? {
        return Ok(key);
    }
    let path = local_key_path()?;
    let folder = path.parent().unwrap_or(&path);
    (fs::create_dir_all(folder).map_err(|error| Problem::io("create", folder, &error)))
        .and_then(|()| write_new(&path, SigningKey::generate_pem().as_bytes(), 0o600))
        .map_err(|problem| Problem {
            help: format!("Point XDG_CONFIG_HOME at a writable folder, or give a key in {KEY_VARIABLE}."),
            ..problem
        })?;
    // Read back, because another first run may have written its key before us.
    read(&path)?.ok_or_else(|| Problem::internal("the new signing key vanished"))
}

fn read(path: &Path) -> Result<Option<SigningKey>> {
    match fs::read(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(error) => Err(Problem::io("read", path, &error)),
        Ok(bytes) => SigningKey::parse(&text::decode(&bytes)).map(Some).ok_or_else(|| {
            let message = format!("{} is not an Ed25519 private key.", path.display());
            Problem::new(
                "bad-signing-key",
                message,
                "Remove it. The next run makes a new one, and old receipts stay valid.",
            )
        }),
    }
}
