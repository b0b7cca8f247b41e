//! Runs an install or a build in a checkout.

use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use truegreen_evidence::{IoContext, Problem, Result};
use truegreen_runner::kill_group;
use truegreen_source::Checkout;

use crate::Context;

const LINES_QUOTED: usize = 8;

/// Err has how it ended and the last of what it printed.
pub fn run(
    context: &Context,
    checkout: &Checkout,
    folder: &Path,
    line: &str,
    variables: &[(String, String)],
) -> Result<std::result::Result<(), String>> {
    let mut log = tempfile::tempfile().could_not("write", &std::env::temp_dir())?;
    let [out, error] = [log.try_clone(), log.try_clone()].map(|file| file.map_err(Problem::internal));
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
    let mut command = Command::new(shell);
    command.args([flag, line]).current_dir(folder).env_clear().envs(variables.iter().cloned());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child =
        command.stdin(Stdio::null()).stdout(out?).stderr(error?).spawn().could_not("start", Path::new(shell))?;
    checkout.guard(Some(child.id()));
    let status = loop {
        if context.stop.requested().is_some() {
            kill_group(child.id());
            let _ = child.kill();
        }
        match child.try_wait().map_err(Problem::internal)? {
            Some(status) => break status,
            None => std::thread::sleep(Duration::from_millis(50)),
        }
    };
    checkout.guard(None);
    if status.success() || context.stop.requested().is_some() {
        return Ok(Ok(()));
    }
    let mut printed = Vec::new();
    log.rewind().and_then(|()| log.read_to_end(&mut printed)).map_err(Problem::internal)?;
    let printed = context.redactor().redact(&String::from_utf8_lossy(&printed));
    let lines: Vec<&str> = printed.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    // npm ends on its usage and on where its log is.
    let first_error = lines.iter().position(|line| line.starts_with("npm error"));
    let telling = lines.iter().skip(first_error.unwrap_or(lines.len().saturating_sub(LINES_QUOTED))).take(LINES_QUOTED);
    let telling: Vec<&str> =
        telling.map(|line| line.trim_start_matches("npm error").trim()).filter(|it| !it.is_empty()).collect();
    Ok(Err(format!("`{line}` failed ({status}): {}", truegreen_evidence::text::shorten(&telling.join(" · "), 800))))
}
