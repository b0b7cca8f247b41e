//! From words to an operation and its input. The commands and flags are built from the operations' input schemas.

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use heck::{ToKebabCase, ToShoutySnakeCase};
use serde_json::{Map, Value};
use truegreen_evidence::{Problem, Result};
use truegreen_ops::{Entry, OwnFlag, TABLE, VERSION, split_args};

use crate::examples::with_examples;
use crate::serve;

const EXIT_CODES: &str = "Exit codes: 0 yes, 1 no, 2 the call or the set-up is wrong, 3 there is no answer.";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Sarif,
    Github,
    Markdown,
}

pub struct Call {
    pub operation: &'static str,
    pub input: Value,
}

pub enum Request {
    Call(Call),
    Mcp {
        folder: Option<String>,
    },
    Serve(serve::Asked),
    /// Help or the version.
    Print {
        text: String,
        is_error: bool,
    },
}

/// Read before anything else, so that a mistake in the other words is reported in the right format.
pub fn format_asked_for(words: &[String]) -> Format {
    let (ours, _) = split_args(words, &[OwnFlag { name: "--format".into(), takes_value: true }]);
    match ours.last().map(|word| word.trim_start_matches("--format=")) {
        Some("json") => Format::Json,
        Some("sarif") => Format::Sarif,
        Some("github") => Format::Github,
        Some("markdown") => Format::Markdown,
        _ => Format::Text,
    }
}

pub fn parse(words: &[String]) -> Result<Request> {
    // Scripts ask this often, and it needs none of the schemas.
    if matches!(words, [word] if word == "--version" || word == "-V") {
        return Ok(Request::Print { text: format!("truegreen {VERSION}\n"), is_error: false });
    }
    let entry = words.first().and_then(|name| TABLE.iter().find(|entry| entry.name == name));
    let schema = entry.map(|entry| (entry.input_schema)().to_value()).unwrap_or_default();
    let passed_on = fields(&schema).find(|field| field.is_for_playwright());
    let (ours, theirs) = match (entry, passed_on) {
        (Some(entry), Some(_)) => {
            let (ours, theirs) = split_args(&words[1..], &own_flags(&schema));
            ([vec![entry.name.to_owned()], ours].concat(), theirs)
        }
        _ => (words.to_vec(), Vec::new()),
    };
    let commands = TABLE.iter().filter(|other| entry.is_none_or(|entry| entry.name == other.name)).map(command);
    let matches = match program(commands).try_get_matches_from(ours) {
        Ok(matches) => matches,
        Err(error) => return explain(&error, entry),
    };
    match matches.subcommand() {
        Some(("mcp", matches)) => return Ok(Request::Mcp { folder: matches.get_one("folder").cloned() }),
        Some(("serve", matches)) => return Ok(Request::Serve(serve::Asked::of(matches))),
        Some(("completions", matches)) => {
            let (shell, mut script) = (matches.get_one::<Shell>("shell").copied().unwrap_or(Shell::Bash), Vec::new());
            clap_complete::generate(shell, &mut whole_program(), "truegreen", &mut script);
            return Ok(Request::Print { text: String::from_utf8_lossy(&script).into_owned(), is_error: false });
        }
        _ => {}
    }
    let (Some(entry), Some((_, matches))) = (entry, matches.subcommand()) else {
        return Err(Problem::bad_argument("The command comes first.", "Write `truegreen COMMAND [FLAGS]`."));
    };
    let value =
        |field: &Field| if field.is_for_playwright() { Some(theirs.clone().into()) } else { field.read(matches) };
    let input: Map<String, Value> =
        fields(&schema).filter_map(|field| Some((field.name.to_owned(), value(&field)?))).collect();
    Ok(Request::Call(Call { operation: entry.name, input: input.into() }))
}

pub fn whole_program() -> Command {
    program(TABLE.iter().map(command))
}

fn program(operations: impl Iterator<Item = Command>) -> Command {
    let shell = Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(Shell));
    let completions =
        Command::new("completions").about("Print a script that completes commands and flags in a shell.").arg(shell);
    Command::new("truegreen")
        .subcommands(operations.chain(servers()).chain([completions]).map(with_examples))
        .about("Test results that a coding agent cannot fake.")
        .version(VERSION)
        .no_binary_name(true)
        .bin_name("truegreen")
        .max_term_width(110)
        .arg_required_else_help(true)
        .after_help(EXIT_CODES)
}

/// These are no operations: they offer the operations, for as long as they run.
fn servers() -> [Command; 2] {
    let folder = Arg::new("folder").long("folder").value_name("PATH");
    [
        Command::new("mcp")
            .about("Serve the tools to a coding agent over MCP, on standard input and output.")
            .arg(folder.help("Work there, and not in the current folder. It is from the project's root.")),
        serve::command().arg(format_arg([])),
    ]
}

fn format_arg<'a>(more: impl IntoIterator<Item = &'a str>) -> Arg {
    let formats: Vec<String> = ["text", "json"].into_iter().chain(more).map(str::to_owned).collect();
    let format = Arg::new("format").long("format").value_name("FORMAT").value_parser(formats);
    format.help("With `json`, standard output is one document and all else goes to standard error.")
}

fn command(entry: &Entry) -> Command {
    let schema = (entry.input_schema)().to_value();
    let more_formats = schema["x-formats"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let is_required = |name: &str| schema["required"].as_array().is_some_and(|names| names.contains(&name.into()));
    Command::new(entry.name)
        .about(schema["description"].as_str().unwrap_or_default().to_owned())
        .args_override_self(true)
        .args(fields(&schema).map(|field| field.arg().required(is_required(field.name))))
        .arg(format_arg(more_formats))
}

fn own_flags(schema: &Value) -> Vec<OwnFlag> {
    let flags = fields(schema)
        .filter(|field| !field.is_positional())
        .map(|field| (format!("--{}", field.name.to_kebab_case()), !field.has_type("boolean")));
    let common = [("--format", true), ("--help", false), ("-h", false)]
        .map(|(name, takes_value)| (name.to_owned(), takes_value));
    flags.chain(common).map(|(name, takes_value)| OwnFlag { name, takes_value }).collect()
}

fn explain(error: &clap::Error, entry: Option<&Entry>) -> Result<Request> {
    let text = error.render().to_string();
    match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => Ok(Request::Print { text, is_error: false }),
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => Ok(Request::Print { text, is_error: true }),
        _ => {
            let mut paragraphs =
                text.split("\n\n").map(|paragraph| paragraph.split_whitespace().collect::<Vec<_>>().join(" "));
            let message = paragraphs.next().unwrap_or_default();
            let help = format!(
                "`truegreen {}--help` lists what there is.",
                entry.map_or(String::new(), |entry| format!("{} ", entry.name))
            );
            let tip = paragraphs
                .next()
                .filter(|tip| tip.contains("similar"))
                .and_then(|tip| Some(tip.split('\'').nth(1)?.to_owned()));
            let help = tip.map_or(help.clone(), |name| format!("Did you mean `{name}`? {help}"));
            Err(Problem::bad_argument(format!("{}.", message.trim_start_matches("error: ")), help))
        }
    }
}

/// One property of an input schema.
struct Field<'a> {
    name: &'a str,
    schema: &'a Value,
}

fn fields(schema: &Value) -> impl Iterator<Item = Field<'_>> {
    schema["properties"].as_object().into_iter().flatten().map(|(name, schema)| Field { name, schema })
}

impl Field<'_> {
    fn has_type(&self, name: &str) -> bool {
        self.schema["type"] == name || self.schema["type"][0] == name
    }

    fn is_positional(&self) -> bool {
        !self.schema["x-positional"].is_null()
    }

    /// It takes every word that is not a flag of ours.
    fn is_for_playwright(&self) -> bool {
        self.schema["x-positional"] == "playwright"
    }

    fn arg(&self) -> Arg {
        let value_name =
            self.schema["x-value"].as_str().map_or_else(|| self.name.to_shouty_snake_case(), str::to_owned);
        let arg = Arg::new(self.name.to_owned())
            .help(self.schema["description"].as_str().unwrap_or_default().replace('\n', " "));
        let arg = if self.is_positional() { arg } else { arg.long(self.name.to_kebab_case()) };
        match () {
            () if self.has_type("boolean") => arg.action(ArgAction::SetTrue),
            () if self.has_type("array") => arg.action(ArgAction::Append).value_name(value_name),
            () if self.has_type("integer") => arg.value_parser(value_parser!(u32)).value_name(value_name),
            () => arg.value_name(value_name),
        }
    }

    fn read(&self, matches: &ArgMatches) -> Option<Value> {
        match () {
            () if self.has_type("boolean") => Some(matches.get_flag(self.name).into()),
            () if self.has_type("array") => Some(matches.get_many::<String>(self.name)?.cloned().collect()),
            () if self.has_type("integer") => Some((*matches.get_one::<u32>(self.name)?).into()),
            () => Some(matches.get_one::<String>(self.name)?.as_str().into()),
        }
    }
}
