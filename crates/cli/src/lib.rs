//! The command line: words in, text and an exit code out. The commands themselves are the table of operations.

mod arguments;
mod examples;
mod exit;
mod formats;
mod markdown;
mod render;
pub mod rest;
mod review;
mod serve;
mod terminal;
pub mod tools;

use std::any::Any;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};
use truegreen_evidence::paths::relative;
use truegreen_evidence::{Problem, Result, RunId};
use truegreen_ops::cases::{Cases, PLAYER_COMMAND, play_alone};
use truegreen_ops::gate::GateDocument;
use truegreen_ops::heal::EditStatus;
use truegreen_ops::report::Report;
use truegreen_ops::run::{DETACHED_COMMAND, Run, RunInput, hand_over};
use truegreen_ops::{
    Caller, Context, Document, Host, KEEPER_COMMAND, Notice, Operation, Output, SourceLines, Stop, invoke, root_of,
};

use crate::arguments::{Call, Format, Request};
use crate::render::Page;
use crate::terminal::Stream;

/// How a command goes on once the core has done its part.
#[derive(Debug, Serialize)]
#[serde(tag = "next", rename_all = "kebab-case")]
pub enum Sequel {
    Exit {
        code: i32,
    },
    /// Node serves MCP on standard input and output.
    Mcp {
        folder: PathBuf,
    },
    Serve(serve::Serving),
}

pub fn main(words: &[String], host: Host, stop: Stop) -> Sequel {
    start_tracing(&host);
    let mut context = Context::new(host, Caller::Cli, stop);
    if let [command, input] = words
        && command == DETACHED_COMMAND
    {
        return Sequel::Exit { code: run_detached(context, input) };
    }
    if let [command, root] = words
        && command == KEEPER_COMMAND
    {
        let kept = truegreen_ops::keep(root.as_ref(), &context.host.package, &context.stop);
        return Sequel::Exit { code: if kept.is_ok() { exit::YES } else { exit::WRONG_CALL } };
    }
    if words == [PLAYER_COMMAND] {
        return Sequel::Exit { code: if play_alone(&context).is_ok() { exit::YES } else { exit::WRONG_CALL } };
    }
    if let [agent, hook, rest @ ..] = words
        && [agent, hook] == ["agent", "hook"]
    {
        let (out, error) = truegreen_ops::agent::hook::answer(&context, rest, &terminal::read_input());
        Stream::Out.write(&out);
        Stream::Err.write(&error);
        return Sequel::Exit { code: exit::YES };
    }
    let format = arguments::format_asked_for(words);
    context.output = if format == Format::Text { Output::Inherit } else { Output::Stderr };
    context.notify = notifier(&context, format);

    let exit = |code| Sequel::Exit { code };
    let result = arguments::parse(words).and_then(|request| match request {
        Request::Mcp { folder } => folder_named(&context, folder).map(|folder| Sequel::Mcp { folder }),
        Request::Serve(asked) => asked.resolve(&context).map(Sequel::Serve),
        Request::Print { text, is_error: false } => {
            Stream::Out.write(&text);
            Ok(exit(exit::YES))
        }
        Request::Print { text, is_error: true } => {
            Stream::Err.write(&text);
            Ok(exit(exit::WRONG_CALL))
        }
        Request::Call(call) => perform(call, format, &context).map(exit),
    });
    if let Err(problem) = terminal::all_was_written() {
        page(&context, Stream::Err).error(&problem).print();
        return exit(exit::WRONG_CALL);
    }
    result.unwrap_or_else(|problem| {
        match format {
            Format::Json => {
                Stream::Out.write(&format!("{}\n", json!({ "schema": "truegreen.error/1", "error": problem })))
            }
            _ => page(&context, Stream::Err).error(&problem).print(),
        }
        exit(exit::WRONG_CALL)
    })
}

fn folder_named(context: &Context, folder: Option<String>) -> Result<PathBuf> {
    let Some(folder) = folder else { return Ok(context.host.cwd.clone()) };
    let wrong =
        || Problem::bad_argument(format!("{folder} is not a folder."), "Give `--folder` from the project's root.");
    Some(root_of(&context.host.cwd).join(&folder)).filter(|path| path.is_dir()).ok_or_else(wrong)
}

fn perform(Call { mut operation, mut input }: Call, format: Format, context: &Context) -> Result<i32> {
    let mut is_detached = false;
    if operation == Run::NAME {
        let run: RunInput = Run::read_input(input.clone())?;
        is_detached = run.detach;
        if run.hands_over()
            && format == Format::Text
            && let Some(code) = hand_over(context, &run)?
        {
            return Ok(code);
        }
        // Playwright's own list would not be the one JSON document that was asked for.
        if run.only_lists() {
            (operation, input) = (
                "plan",
                json!({ "args": run.args, "framework": run.framework, "suite": run.suite, "profile": run.profile }),
            );
        }
    }
    let is_piped = input["action"] == "save" && input["text"].is_null() && !std::io::stdin().is_terminal();
    if operation == Cases::NAME && (is_piped || input["text"] == "-") {
        input["text"] = truegreen_evidence::text::decode(&terminal::read_input()).into();
    }
    if operation == Report::NAME && format == Format::Markdown {
        input["markdown"] = true.into();
    }
    let shows_one_test = input.get("test").is_some();
    let may_ask = format == Format::Text && review::is_wanted(operation, &input, context);
    let document = invoke(operation, input, context)?;
    if let Some(heal) = (&*document as &dyn Any).downcast_ref().filter(|_| may_ask) {
        return review::ask_and_settle(context, heal).map(|heal| exit::of(&heal, false));
    }
    if let Some(history) = (&*document as &dyn Any).downcast_ref().filter(|_| format == Format::Markdown) {
        Stream::Out.write(&markdown::history(history));
        return Ok(exit::YES);
    }
    if let Some(defects) = (&*document as &dyn Any).downcast_ref().filter(|_| format == Format::Markdown) {
        Stream::Out.write(&markdown::defects(defects));
        return Ok(exit::of(defects, false));
    }
    if let Some(gate) = (&*document as &dyn Any).downcast_ref::<GateDocument>().filter(|_| format == Format::Markdown) {
        Stream::Out.write(&truegreen_report::markdown::gate(&gate.answer, &gate.receipt));
        return Ok(exit::of(gate, false));
    }
    let scanned = (&*document as &dyn Any).downcast_ref();
    match (format, (&*document as &dyn Any).downcast_ref()) {
        (Format::Json, _) => Stream::Out.write(&(Document::to_json(&*document) + "\n")),
        (Format::Markdown, _) if let Some(scan) = scanned => Stream::Out.write(&markdown::scan(scan)),
        (Format::Sarif, _) if let Some(scan) = scanned => Stream::Out.write(&formats::sarif_of_scan(scan)),
        (Format::Sarif, Some(assessed)) => Stream::Out.write(&formats::sarif(assessed)),
        (Format::Github, Some(assessed)) => {
            let root = root_of(&context.host.cwd);
            let repository =
                root.ancestors().find(|folder| folder.join(".git").exists()).filter(|folder| **folder != root);
            let prefix = repository.map(|repository| relative(&root, repository) + "/").unwrap_or_default();
            Stream::Out.write(&formats::github(assessed, &prefix));
        }
        _ => page(context, Stream::Out).document(&*document as &dyn Any, shows_one_test).print(),
    }
    Ok(exit::of(&*document as &dyn Any, is_detached))
}

fn page(context: &Context, stream: Stream) -> Page {
    Page::new(stream, stream.has_colour(&context.host.variables), SourceLines::new(context), context.host.cwd.clone())
}

fn notifier(context: &Context, format: Format) -> Arc<dyn Fn(Notice) + Send + Sync> {
    let context = context.clone();
    let stream = if format == Format::Text { Stream::Out } else { Stream::Err };
    Arc::new(move |notice| match notice {
        Notice::Started(_) => {}
        Notice::Note(note) => page(&context, Stream::Err).note(&note).print(),
        Notice::Question(question) => page(&context, Stream::Err).question(&question).print(),
        Notice::Progress(progress) if progress.is_shown_by_reporter && Stream::Err.is_terminal() => {}
        Notice::Progress(progress) => page(&context, Stream::Err).progress(&progress).print(),
        Notice::Scene(scene) => page(&context, stream).scene(&scene).print(),
        Notice::Ran(run) => page(&context, stream).document(&*run, false).print(),
        Notice::Healed(heal) => {
            let has_proposal = heal.edits.iter().any(|edit| edit.status == EditStatus::Proposed);
            if !(has_proposal && format == Format::Text && review::can_ask(&context)) {
                page(&context, stream).document(&*heal, false).print();
            } else if let Err(problem) = review::ask_and_settle(&context, &heal) {
                page(&context, Stream::Err).error(&problem).print();
            }
        }
    })
}

/// The background half of `run --detach`. Its parent reads one line and leaves.
fn run_detached(mut context: Context, input: &str) -> i32 {
    let tell = |started: Result<RunId>| Stream::Out.write(&format!("{}\n", json!(started)));
    context.output = Output::Discard;
    context.notify = Arc::new(move |notice| {
        if let Notice::Started(id) = notice {
            tell(Ok(id));
        }
    });
    let input = serde_json::from_str::<Value>(input).map_err(Problem::internal);
    match input.and_then(|input| invoke(Run::NAME, input, &context)) {
        Ok(document) => exit::of(&*document as &dyn Any, false),
        Err(problem) => {
            tell(Err(problem));
            exit::WRONG_CALL
        }
    }
}

fn start_tracing(host: &Host) {
    if let Some(level) = host.variables.get("TRUEGREEN_LOG").and_then(|level| level.parse::<tracing::Level>().ok()) {
        let _ = tracing_subscriber::fmt().with_max_level(level).with_writer(std::io::stderr).try_init();
    }
}
