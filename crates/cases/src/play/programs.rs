//! The steps that start commands, type at them and end them.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use truegreen_evidence::FailureClass;
use truegreen_evidence::text::{plain, seconds, shorten};
use truegreen_runner::is_group_alive;
use truegreen_runner::playwright::config_in;

use super::program::{Program, Start};
use super::{BETWEEN_LOOKS, Played, Player, halt};
use crate::checks::Subject;
use crate::command_line::CommandLine;
use crate::placeholders::as_text;
use crate::tree::Node;

const TIME_FOR_A_COMMAND: Duration = Duration::from_secs(30);
const MOST_OUTPUT_KEPT: usize = 64 << 10;
const MOST_GOING: usize = 100;

impl Player<'_> {
    /// Where a step's command runs. It starts from the case's package, so a case means the same from anywhere.
    pub(super) fn folder(&self, step: &Node) -> Played<PathBuf> {
        let (root, file) = (&self.setting.root, self.setting.root.join(&self.case.file));
        let mut above = file.ancestors().skip(1).take_while(|folder| folder.starts_with(root) && folder != root);
        let mut folder =
            above.find(|it| it.join("package.json").exists() || config_in(it).is_some()).unwrap_or(root).to_owned();
        for node in [self.case.root(), step] {
            folder.extend(self.variables.text(node, "working_dir")?);
        }
        Ok(folder)
    }

    fn words(&self, command: &Node) -> Played<Vec<String>> {
        let Some(text) = command.as_text() else {
            return command.items().iter().map(|word| self.variables.plain(word)).collect();
        };
        let line = CommandLine::parse(text).expect("the case is valid");
        match line.script {
            None => line.words.iter().map(|word| self.variables.fill(word, command, |value, _| value)).collect(),
            Some((script, values)) => {
                let values =
                    values.into_iter().map(|it| self.variables.value(it, command).map(|value| as_text(&value)));
                ["sh", "-c", &script, "sh"].map(|word| Ok(word.to_owned())).into_iter().chain(values).collect()
            }
        }
    }

    pub(super) fn start(&mut self, step: &Node) -> Played {
        let unable = |message: String| halt(FailureClass::Environment, step, message);
        let is_terminal = step.text("action") == Some("terminal");
        let (mut args, folder) = (self.words(step.get("command").unwrap_or(step))?, self.folder(step)?);
        let mut variables = self.setting.variables.clone();
        variables.extend(is_terminal.then(|| ("TERM".to_owned(), "xterm-256color".to_owned())));
        variables.insert("PWD".into(), folder.to_string_lossy().into_owned());
        for node in [self.case.root(), step] {
            for (name, value) in self.variables.pairs(node, "env")? {
                truegreen_evidence::is_secret_name(&name).then(|| self.hide(&value));
                variables.insert(name, value);
            }
        }
        let name = args.remove(0);
        let path = variables.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH")).map(|(_, path)| path);
        if !folder.is_dir() {
            return Err(unable(format!("There is no folder {} to run in.", folder.display())));
        }
        let program = which::which_in(&name, path, &folder)
            .map_err(|_| unable(format!("There is no program {name:?} that can be run.")))?;
        self.clear_away(step)?;
        let title = step.each("command").map(|it| it.0.trim()).collect::<Vec<_>>().join(" ");
        let start = Start { program, args, folder, variables: variables.into_iter().collect() };
        let started = if is_terminal {
            let size =
                |key, usual: u64| self.variables.count(step, key).map(|it| it.unwrap_or(usual).clamp(2, 500) as u16);
            Program::on_a_terminal(start, (size("rows", 24)?, size("columns", 80)?), title)
        } else {
            Program::piped(start, self.variables.text(step, "stdin")?, title)
        };
        let program = started.map_err(|error| unable(format!("{name} could not be started: {error}.")))?;
        self.host.group(program.group, true);
        self.programs.push(program);
        Ok(())
    }

    /// Lets go of those that have ended with all their children. The last terminal stays, for its screen.
    fn clear_away(&mut self, step: &Node) -> Played {
        let terminal = self.program_for(Subject::Screen).map(|it| it.group);
        let is_done = |it: &mut Program| !it.is_going() && !is_group_alive(it.group) && Some(it.group) != terminal;
        for program in self.programs.extract_if(.., is_done).collect::<Vec<_>>() {
            let flood = program.check_flood(step);
            self.put_away(program);
            flood?;
        }
        let message = format!("The case has more than the limit of {MOST_GOING} commands going.");
        if self.programs.len() < MOST_GOING { Ok(()) } else { Err(halt(FailureClass::Environment, step, message)) }
    }

    /// Ends it, and keeps what it printed.
    pub(super) fn put_away(&mut self, mut program: Program) {
        (program.is_going() || is_group_alive(program.group)).then(|| program.end());
        self.host.group(program.group, false);
        let printed = if program.is_a_terminal() { program.screen() } else { program.printed(0) + &program.printed(1) };
        let text = format!("$ {}\n{}\n", program.title, printed.trim_end());
        let room = MOST_OUTPUT_KEPT.saturating_sub(self.account.output.len());
        // In whole lines, so that no secret is cut in two.
        let end = text[..text.floor_char_boundary(room)].rfind('\n').map_or(0, |at| at + 1);
        self.account.output += &plain(&text[..end]);
        self.account.omitted += (text.len() - end) as u64;
    }

    pub(super) fn program_for(&self, subject: Subject) -> Option<&Program> {
        match subject {
            Subject::Screen => self.programs.iter().rfind(|it| it.is_a_terminal()),
            Subject::ExitCode | Subject::Stdout | Subject::Stderr | Subject::Output => self.programs.last(),
            _ => None,
        }
    }

    pub(super) fn exec(&mut self, step: &Node) -> Played {
        let time = self.variables.time(step, "timeout")?.unwrap_or(TIME_FOR_A_COMMAND);
        self.start(step)?;
        let (started, last) = (Instant::now(), self.programs.len() - 1);
        while self.programs[last].is_going() {
            let program = &self.programs[last];
            let waited =
                self.go_on(step).and_then(|()| match started.elapsed() >= time && program.exit_code().is_none() {
                    true => {
                        let (title, time) = (shorten(&program.title, 200), seconds(time.as_millis() as u64));
                        let message = format!(
                            "`{title}` did not end within {time}, and was stopped with its children.\n{}",
                            program.last_words()
                        );
                        Err(halt(FailureClass::Timeout, step, message.trim_end()))
                    }
                    false => Ok(()),
                });
            waited.inspect_err(|_| self.programs[last].end())?;
            self.programs[last].wait(BETWEEN_LOOKS);
        }
        let program = &self.programs[last];
        program.check_flood(step)?;
        if let Some(code) = program.exit_code().filter(|code| *code != 0) {
            let message = format!(
                "`{}` exited with {code}, and no `exit_code` check expects that.\n{}",
                shorten(&program.title, 200),
                program.last_words()
            );
            (self.unexamined, self.web.is_unexamined) =
                (Some(halt(FailureClass::Assertion, step, message.trim_end())), false);
        }
        Ok(())
    }

    pub(super) fn type_keys(&mut self, step: &Node) -> Played {
        let text = self.variables.text(step, "text")?.unwrap_or_default();
        self.hide(&text);
        let none =
            || halt(FailureClass::Load, step, "There is nothing to type at, since no `terminal` step came before.");
        let terminal = self.program_for(Subject::Screen).ok_or_else(none)?;
        if let Some(code) = terminal.exit_code() {
            let message = format!("`{}` has already exited with {code}.\n{}", terminal.title, terminal.last_words());
            return Err(halt(FailureClass::Assertion, step, message.trim_end()));
        }
        terminal.press(&text, &Vec::from_iter(step.each("keys|key").map(|it| it.0)));
        Ok(())
    }

    pub(super) fn close(&mut self) {
        self.programs.iter_mut().rfind(|it| it.is_going()).into_iter().for_each(Program::end);
    }
}
