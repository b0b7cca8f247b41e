//! The Android SDK's programs, Java and Appium.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use truegreen_evidence::Result;
use truegreen_evidence::text::shorten;

use crate::{Variables, unfit};

pub const MAKE_AN_EMULATOR: &str =
    "Make one: `avdmanager create avd --name NAME --package 'system-images;android-35;google_apis;x86_64'`.";
pub const CONNECT_A_DEVICE: &str =
    "Connect one, turn on USB debugging, and accept its prompt. `adb devices` lists them.";
/// Enough to install a large app.
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Sdk<'a> {
    variables: &'a Variables,
    home: Option<PathBuf>,
}

impl<'a> Sdk<'a> {
    pub fn new(variables: &'a Variables) -> Self {
        Self { variables, home: variables.get("ANDROID_HOME").or(variables.get("ANDROID_SDK_ROOT")).map(PathBuf::from) }
    }

    fn program(&self, name: &str, folder: Option<PathBuf>, help: &str) -> Result<PathBuf> {
        let found = [folder.map(PathBuf::into_os_string), self.variables.get("PATH").map(Into::into)];
        let found = found.into_iter().flatten().find_map(|path| which::which_in(name, Some(path), ".").ok());
        found.ok_or_else(|| unfit(format!("There is no `{name}`."), help))
    }

    pub fn adb(&self) -> Result<PathBuf> {
        self.program(
            "adb",
            self.home.as_ref().map(|it| it.join("platform-tools")),
            "Install it: `sdkmanager platform-tools`, and set ANDROID_HOME.",
        )
    }

    pub fn emulator(&self) -> Result<PathBuf> {
        self.program(
            "emulator",
            self.home.as_ref().map(|it| it.join("emulator")),
            "Install it: `sdkmanager emulator`, and set ANDROID_HOME.",
        )
    }

    pub fn check_home(&self) -> Result<()> {
        self.home
            .as_ref()
            .map(drop)
            .ok_or_else(|| unfit("ANDROID_HOME is not set, and Appium needs it.", "Set it to the SDK's folder."))
    }

    pub fn java(&self) -> Result<String> {
        let home = self.variables.get("JAVA_HOME").map(|it| Path::new(it).join("bin"));
        let java = self.program(
            "java",
            home,
            "Install a JDK, as with `sudo apt-get install default-jdk`, and set JAVA_HOME.",
        )?;
        self.run(&java, &["-version"]).map(|said| format!("{}.", said.lines().next().unwrap_or_default()))
    }

    /// Gives all that it printed. That goes to a file, since the server that adb starts would hold a pipe open.
    fn run(&self, program: &Path, args: &[&str]) -> Result<String> {
        let failed = |why: &dyn std::fmt::Display| {
            unfit(
                format!("`{} {}` failed: {why}", program.display(), args.join(" ")),
                "`truegreen doctor --android` checks the set-up.",
            )
        };
        let run = || {
            let (mut printed, started, mut command) = (tempfile::tempfile()?, Instant::now(), Command::new(program));
            command.args(args).env_clear().envs(self.variables).stdin(Stdio::null());
            let mut child = command.stdout(printed.try_clone()?).stderr(printed.try_clone()?).spawn()?;
            while child.try_wait()?.is_none() && started.elapsed() < PATIENCE {
                std::thread::sleep(Duration::from_millis(5));
            }
            let (status, mut bytes) = (child.kill().and_then(|()| child.wait())?, Vec::new());
            printed.rewind().and_then(|()| printed.take(16 << 20).read_to_end(&mut bytes))?;
            Ok::<_, std::io::Error>((status, String::from_utf8_lossy(&bytes).into_owned()))
        };
        let (status, said) = run().map_err(|error| failed(&error))?;
        if status.success() { Ok(said) } else { Err(failed(&shorten(said.trim(), 300))) }
    }

    /// Each serial with its state.
    pub fn devices(&self) -> Result<Vec<(String, String)>> {
        let said = self.run(&self.adb()?, &["devices"])?;
        Ok(said
            .lines()
            .filter_map(|line| line.trim().split_once('\t'))
            .map(|(serial, state)| (serial.into(), state.into()))
            .collect())
    }

    pub fn emulators(&self) -> Result<Vec<String>> {
        let said = self.run(&self.emulator()?, &["-list-avds"])?;
        Ok(said
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.contains(' '))
            .map(str::to_owned)
            .collect())
    }

    pub fn on(&self, serial: &str, args: &[&str]) -> Result<String> {
        self.run(&self.adb()?, &[&["-s", serial], args].concat())
    }

    /// The device's shell reads these words, so none may be a user's own text.
    pub fn shell(&self, serial: &str, words: &[&str]) -> Result<String> {
        self.on(serial, &[&["shell"], words].concat())
    }
}

/// The project's own, with its manifest. A driver may also be in Appium's home.
pub fn appium_package(folder: &Path, variables: &Variables, name: &str) -> Result<(PathBuf, Value)> {
    let home = variables
        .get("APPIUM_HOME")
        .map(PathBuf::from)
        .or(variables.get("HOME").map(|it| Path::new(it).join(".appium")));
    let mut places = folder
        .ancestors()
        .chain(home.as_deref().filter(|_| name != "appium"))
        .map(|it| it.join("node_modules").join(name));
    let found = places
        .find_map(|it| Some((it.clone(), serde_json::from_slice(&std::fs::read(it.join("package.json")).ok()?).ok()?)));
    found.ok_or_else(|| {
        unfit(
            format!("{name} is not installed."),
            "Install it: `npm install -D appium@3 appium-uiautomator2-driver@8`.",
        )
    })
}
