//! Runs an argument list.

use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use truegreen_evidence::text::shorten;
use truegreen_runner::kill_group;

use super::{Doing, MOST_BYTES, Trouble};
use crate::template;

const BETWEEN_LOOKS: Duration = Duration::from_millis(5);

fn text_of(mut file: File) -> String {
    let mut bytes = Vec::new();
    let _ = file.rewind().and_then(|()| file.take(MOST_BYTES as u64).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Doing<'_> {
    /// Gives what it printed. It prints to files with no name, so it comes to its own end even if we are killed.
    pub fn command(&self, words: &[String], lock: Option<File>) -> Result<String, Trouble> {
        let words: Vec<String> = words.iter().map(|word| self.argument(word)).collect::<Result<_, _>>()?;
        let (name, root, variables) = (&words[0], &self.environment.root, &self.environment.variables);
        let not_begun = |error: std::io::Error| Trouble::NotBegun(format!("{name} could not be started: {error}"));
        let path = variables.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH")).map(|(_, path)| path);
        let program =
            which::which_in(name, path, root).map_err(|_| Trouble::NotBegun(format!("there is no program {name}")))?;
        let (out, error) = (tempfile::tempfile().map_err(not_begun)?, tempfile::tempfile().map_err(not_begun)?);
        let mut command = Command::new(program);
        command.args(&words[1..]).current_dir(root).env_clear().envs(variables);
        command.stdin(lock.map_or_else(Stdio::null, Stdio::from));
        command.stdout(out.try_clone().map_err(not_begun)?).stderr(error.try_clone().map_err(not_begun)?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let (mut child, started) = (command.spawn().map_err(not_begun)?, Instant::now());
        let status = loop {
            match child.try_wait() {
                Ok(Some(status)) => break status,
                Ok(None) if started.elapsed() < self.timeout && !self.is_cancelled.load(Ordering::SeqCst) => {
                    std::thread::sleep(BETWEEN_LOOKS);
                }
                _ => {
                    kill_group(child.id());
                    let _ = child.kill().and_then(|()| child.wait());
                    return Err(self.out_of_time());
                }
            }
        };
        if status.success() {
            return Ok(text_of(out));
        }
        let printed = self.environment.redactor.redact(&text_of(error));
        let mut lines = printed.lines().map(str::trim).filter(|line| !line.is_empty());
        // Node puts the source line before an error, and its stack and version after it.
        let is_error =
            |line: &&str| line.split_once(": ").is_some_and(|(kind, _)| kind.to_lowercase().ends_with("error"));
        let said = lines.clone().find(is_error).or_else(|| lines.next_back());
        let said = said.map(|line| format!(": {}", shorten(line.trim_end_matches('.'), 300))).unwrap_or_default();
        Err(Trouble::Failed(format!("{name} ended with {status}{said}")))
    }

    fn argument(&self, word: &str) -> Result<String, Trouble> {
        template::fill(word, |placeholder, before| {
            let (value, is_ours) = (self.value(placeholder)?, template::variable_in(placeholder).is_some());
            if before.is_empty() && !is_ours && value.as_str().is_some_and(|text| text.starts_with('-')) {
                let why = format!("`${{{placeholder}}}` starts with `-`, so the command would take it for an option");
                return Err(Trouble::NotBegun(why));
            }
            Ok(template::as_text(&value))
        })
    }
}
