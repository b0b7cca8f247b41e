//! `run --detach`: the same run, supervised by a process of its own.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use truegreen_evidence::{IoContext, Problem, Result, RunId};

use super::{RunDocument, RunInput};
use crate::Context;
use crate::project::Project;

/// The private command of that process. It prints one line: a `Result` with the run's id.
pub const DETACHED_COMMAND: &str = "__detached-run";

pub fn start(context: &Context, project: &Project, input: RunInput) -> Result<RunDocument> {
    let host = &context.host;
    let mut command = Command::new(&host.node);
    command.arg(host.package.join("dist/bin.js")).arg(DETACHED_COMMAND);
    command.arg(serde_json::to_string(&input).map_err(Problem::internal)?);
    command.current_dir(&host.cwd).env_clear().envs(&host.variables);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const NO_WINDOW_AND_OWN_GROUP: u32 = 0x0800_0200;
        std::os::windows::process::CommandExt::creation_flags(&mut command, NO_WINDOW_AND_OWN_GROUP);
    }
    let mut child = command.spawn().could_not("start", &host.node)?;
    let line = child.stdout.take().and_then(|out| BufReader::new(out).lines().next()?.ok());
    // Reaps the child if our host outlives it.
    std::thread::spawn(move || child.wait());

    let started: Option<Result<RunId>> = line.and_then(|line| serde_json::from_str(&line).ok());
    let id = started.unwrap_or_else(|| {
        Err(Problem::new(
            "detach-failed",
            "The background run ended before it had started.",
            "Run without `--detach` to see why.",
        ))
    })?;
    Ok(RunDocument::of_stored(context, &project.store, &project.store.examine(&id)?))
}
