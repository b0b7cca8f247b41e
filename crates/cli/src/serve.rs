//! What `serve` is asked to do. Node does it.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, value_parser};
use serde::Serialize;
use truegreen_evidence::{Problem, Result};
use truegreen_ops::{Caller, Context, Host, live, root_of};

const MODES: [(&str, &str); 3] = [
    ("detach", "Return once it listens, and let it go on in the background."),
    ("status", "Say whether it is running, and where."),
    ("stop", "Stop it, with the runs that it started."),
];

pub struct Asked {
    port: u16,
    mode: &'static str,
    folders: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Served {
    name: String,
    folder: PathBuf,
    root: PathBuf,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Serving {
    port: u16,
    mode: &'static str,
    projects: Vec<Served>,
    /// Where it says how it is reached.
    file: PathBuf,
}

pub fn command() -> Command {
    let port = Arg::new("port").long("port").value_name("PORT").value_parser(value_parser!(u16)).default_value("7357");
    let folders = Arg::new("folders").value_name("FOLDER").action(ArgAction::Append);
    Command::new("serve")
        .about("Serve the panel, REST, live events and MCP on one loopback port. Clients send the token that it prints, or TRUEGREEN_TOKEN.")
        .arg(folders.help("The projects to serve. The default is the current folder."))
        .arg(port.help("0 takes any that is free."))
        .args(MODES.map(|(name, help)| Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)))
        .group(ArgGroup::new("mode").args(MODES.map(|(name, _)| name)))
}

impl Asked {
    pub fn of(matches: &ArgMatches) -> Self {
        Self {
            port: *matches.get_one("port").expect("it has a default"),
            mode: MODES.iter().map(|(name, _)| *name).find(|name| matches.get_flag(name)).unwrap_or("foreground"),
            folders: matches.get_many("folders").map_or(vec![".".into()], |given| given.cloned().collect()),
        }
    }

    pub fn resolve(self, context: &Context) -> Result<Serving> {
        let within = |folder: PathBuf| {
            Context::new(Host { cwd: folder, ..context.host.clone() }, Caller::Cli, context.stop.clone())
        };
        let mut projects: Vec<Served> = Vec::new();
        for given in &self.folders {
            let folder = within(context.host.cwd.join(given)).host.cwd;
            if !folder.is_dir() {
                return Err(Problem::bad_argument(format!("{given} is not a folder."), "Name a project's folder."));
            }
            let own = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy();
            let mut names = [own.to_string()].into_iter().chain((2..).map(|number| format!("{own}-{number}")));
            let name = names.find(|name| projects.iter().all(|it| it.name != *name)).unwrap_or_default();
            if projects.iter().all(|it| it.folder != folder) {
                projects.push(Served { name, root: root_of(&folder), folder });
            }
        }
        // So that `--status` and `--stop` find it from where it was started, whichever folders it serves.
        Ok(Serving { port: self.port, mode: self.mode, file: live::server_file(context), projects })
    }
}
