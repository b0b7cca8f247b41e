//! One process that a case started, in a group of its own, with what it has printed.

use std::io::{self, Read, Write};
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use portable_pty::{Child, ChildKiller, CommandBuilder, MasterPty, PtySize};
use truegreen_evidence::FailureClass;
use truegreen_evidence::text::plain;
use truegreen_runner::kill_group;

use super::judge::MOST_QUOTED;
use super::{Played, final_halt, key_bytes};
use crate::tree::Node;

pub const MOST_BYTES: usize = 128 << 20;
/// A child that it left behind may hold its streams open for good.
const TIME_TO_DRAIN: Duration = Duration::from_millis(250);

pub struct Start {
    pub program: PathBuf,
    pub args: Vec<String>,
    pub folder: PathBuf,
    pub variables: Vec<(String, String)>,
}

/// Answers what programs ask of a terminal before they draw.
struct Replies(Sender<Vec<u8>>);

impl vt100::Callbacks for Replies {
    fn unhandled_csi(
        &mut self,
        screen: &mut vt100::Screen,
        mark: Option<u8>,
        _: Option<u8>,
        params: &[&[u16]],
        kind: char,
    ) {
        let (row, column) = screen.cursor_position();
        let reply = match (mark, params, kind) {
            (None, [[6]], 'n') => format!("\x1b[{};{}R", row + 1, column + 1),
            (None, _, 'c') => "\x1b[?1;2c".to_owned(),
            _ => return,
        };
        let _ = self.0.send(reply.into_bytes());
    }
}

#[derive(Default)]
struct State {
    streams: [Vec<u8>; 2],
    open_streams: usize,
    exit: Option<(i64, Instant)>,
    is_flooded: bool,
    terminal: Option<vt100::Parser<Replies>>,
}

impl State {
    fn is_going(&self) -> bool {
        self.exit.is_none_or(|(_, at)| self.open_streams > 0 && at.elapsed() < TIME_TO_DRAIN)
    }
}

#[derive(Default)]
struct Shared(Mutex<State>, Condvar);

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state());
        self.1.notify_all();
    }
}

pub struct Program {
    pub group: u32,
    pub title: String,
    shared: Arc<Shared>,
    killer: Box<dyn ChildKiller + Send + Sync>,
    /// The terminal lasts as long as this end of it.
    master: Option<Box<dyn MasterPty + Send>>,
}

impl Program {
    pub fn piped(start: Start, input: Option<String>, title: String) -> io::Result<Self> {
        let mut command = Command::new(start.program);
        command.args(start.args).current_dir(start.folder).env_clear().envs(start.variables);
        command
            .stdin(if input.is_some() { Stdio::piped() } else { Stdio::null() })
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        if let Some((mut stdin, input)) = child.stdin.take().zip(input) {
            std::thread::spawn(move || stdin.write_all(input.as_bytes()));
        }
        let out = child.stdout.take().map(|it| Box::new(it) as Box<dyn Read + Send>);
        let streams = out.into_iter().chain(child.stderr.take().map(|it| Box::new(it) as _)).collect();
        let (group, killer) = (child.id(), child.clone_killer());
        let wait = move || {
            let status = child.wait().ok()?;
            #[cfg(unix)]
            let status = std::os::unix::process::ExitStatusExt::signal(&status).map(|it| 128 + it).or(status.code());
            #[cfg(not(unix))]
            let status = status.code();
            status.map(i64::from)
        };
        Ok(Self { group, title, shared: watch(group, streams, None, wait), killer, master: None })
    }

    pub fn on_a_terminal(start: Start, (rows, cols): (u16, u16), title: String) -> io::Result<Self> {
        let other = |error| io::Error::other(format!("{error:#}"));
        let pair =
            portable_pty::native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).map_err(other)?;
        let mut command = CommandBuilder::new(start.program);
        command.args(start.args);
        command.cwd(start.folder);
        command.env_clear();
        start.variables.iter().for_each(|(name, value)| command.env(name, value));
        let (reader, mut writer) =
            (pair.master.try_clone_reader().map_err(other)?, pair.master.take_writer().map_err(other)?);
        let mut child = pair.slave.spawn_command(command).map_err(other)?;
        // A program that reads nothing would block whoever writes to it.
        let (keyboard, typed) = channel::<Vec<u8>>();
        std::thread::spawn(move || typed.iter().try_for_each(|bytes| writer.write_all(&bytes)));
        let [rows, cols] = [rows, cols].map(|it| NonZeroU16::new(it).unwrap_or(NonZeroU16::MIN));
        let terminal = vt100::Parser::new_with_callbacks(rows, cols, 0, Replies(keyboard));
        let (group, killer) = (child.process_id().unwrap_or_default(), child.clone_killer());
        let wait = move || Child::wait(&mut *child).ok().map(|status| status.exit_code().into());
        Ok(Self {
            group,
            title,
            shared: watch(group, vec![reader], Some(terminal), wait),
            killer,
            master: Some(pair.master),
        })
    }

    pub fn is_going(&self) -> bool {
        self.shared.state().is_going()
    }

    pub fn is_a_terminal(&self) -> bool {
        self.master.is_some()
    }

    /// Returns early once it has ended.
    pub fn wait(&self, time: Duration) {
        drop(self.shared.1.wait_timeout_while(self.shared.state(), time, |state| state.is_going()));
    }

    pub fn exit_code(&self) -> Option<i64> {
        self.shared.state().exit.map(|(code, _)| code)
    }

    /// 0 is the standard output, and 1 the standard error.
    pub fn printed(&self, stream: usize) -> String {
        String::from_utf8_lossy(&self.shared.state().streams[stream]).into_owned()
    }

    pub fn screen(&self) -> String {
        self.shared.state().terminal.as_ref().map(|terminal| terminal.screen().contents()).unwrap_or_default()
    }

    /// The end of its standard error, or else of its output, in whole lines.
    pub fn last_words(&self) -> String {
        let candidates = [self.screen(), self.printed(1), self.printed(0)];
        let text = candidates.iter().find(|text| !text.trim().is_empty()).map_or("", |text| text.trim_end());
        let start = text.ceil_char_boundary(text.len().saturating_sub(MOST_QUOTED / 4));
        let end = if start == 0 { text } else { text[start..].split_once('\n').map_or("", |(_, lines)| lines) };
        if end.is_empty() { String::new() } else { format!("It printed:\n{}", plain(end)) }
    }

    pub fn check_flood(&self, at: &Node) -> Played {
        let message = || {
            format!(
                "`{}` printed more than the limit of {} MB, and was stopped with its children.",
                self.title,
                MOST_BYTES >> 20
            )
        };
        if self.shared.state().is_flooded { Err(final_halt(FailureClass::Assertion, at, message())) } else { Ok(()) }
    }

    pub fn press(&self, text: &str, keys: &[&str]) {
        if let Some(terminal) = &self.shared.state().terminal {
            let keys = keys.iter().filter_map(|key| key_bytes(key, terminal.screen().application_cursor()));
            let all = [text.replace('\n', "\r")].into_iter().chain(keys);
            all.for_each(|bytes| _ = terminal.callbacks().0.send(bytes.into_bytes()));
        }
    }

    pub fn end(&mut self) {
        // A shell at a terminal gives each job a group of its own.
        #[cfg(unix)]
        self.master.iter().filter_map(|it| it.process_group_leader()).for_each(|job| kill_group(job.unsigned_abs()));
        if self.exit_code().is_none() && (cfg!(not(unix)) || self.is_a_terminal()) {
            let _ = self.killer.kill();
            self.wait(TIME_TO_DRAIN);
        }
        kill_group(self.group);
        self.wait(TIME_TO_DRAIN * 4);
    }
}

fn watch(
    group: u32,
    streams: Vec<Box<dyn Read + Send>>,
    terminal: Option<vt100::Parser<Replies>>,
    wait: impl FnOnce() -> Option<i64> + Send + 'static,
) -> Arc<Shared> {
    let shared = Arc::new(Shared(
        Mutex::new(State { open_streams: streams.len(), terminal, ..State::default() }),
        Condvar::new(),
    ));
    for (position, mut stream) in streams.into_iter().enumerate() {
        let shared = shared.clone();
        std::thread::spawn(move || {
            let mut buffer = [0; 16 << 10];
            loop {
                let bytes = match stream.read(&mut buffer) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    Ok(0) | Err(_) => break,
                    Ok(length) => &buffer[..length],
                };
                let mut state = shared.state();
                if state.streams.iter().map(Vec::len).sum::<usize>() + bytes.len() > MOST_BYTES {
                    state.is_flooded = true;
                    kill_group(group);
                    break;
                }
                state.streams[position].extend_from_slice(bytes);
                state.terminal.iter_mut().for_each(|terminal| terminal.process(bytes));
            }
            shared.change(|state| state.open_streams -= 1);
        });
    }
    let waiting = shared.clone();
    std::thread::spawn(move || {
        let code = wait().unwrap_or(-1);
        waiting.change(|state| state.exit = Some((code, Instant::now())));
    });
    shared
}
