//! The Android tools, and whether a device is fit for a test. `js/playwright/target` starts processes and drives the app.

mod fitness;
mod sdk;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};
use truegreen_evidence::{Problem, Result};

use self::fitness::Wanted;
use self::sdk::{Sdk, appium_package};

type Variables = BTreeMap<String, String>;

fn unfit(message: impl Into<String>, help: impl Into<String>) -> Problem {
    Problem::new("device", message, help)
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
enum Asked {
    /// Answer: the script that starts Appium. `driver` is the package that it needs.
    Appium {
        folder: PathBuf,
        driver: Option<String>,
    },
    /// Answer: its program, and a port that no other emulator has.
    Emulator {
        name: String,
    },
    HasBooted {
        serial: String,
    },
    /// Installs, resets and looks. Answer: the device.
    Prepare {
        serial: String,
        wanted: Wanted,
    },
}

#[derive(Deserialize)]
struct Request {
    variables: Variables,
    #[serde(flatten)]
    asked: Asked,
}

pub fn answer(request: &str) -> Result<Value> {
    let Request { variables, asked } = serde_json::from_str(request).map_err(|error| {
        unfit(format!("The `device` option is wrong: {error}."), "Mend it in the Playwright config.")
    })?;
    let sdk = Sdk::new(&variables);
    Ok(match asked {
        Asked::Appium { folder, driver } => {
            driver.map(|driver| appium_package(&folder, &variables, &driver)).transpose()?;
            let (appium, manifest) = appium_package(&folder, &variables, "appium")?;
            json!(appium.join(manifest["bin"]["appium"].as_str().unwrap_or("index.js")))
        }
        Asked::Emulator { name } => {
            let (all, taken) = (sdk.emulators()?, sdk.devices()?);
            if !all.contains(&name) {
                let help = truegreen_evidence::text::suggestion(&name, all.iter().map(String::as_str));
                return Err(unfit(
                    format!("There is no emulator named {name:?}."),
                    help.unwrap_or(sdk::MAKE_AN_EMULATOR.into()),
                ));
            }
            let is_free = |port: &u16| !taken.iter().any(|(serial, _)| *serial == format!("emulator-{port}"));
            json!({ "program": sdk.emulator()?, "ports": Vec::from_iter((5554..5682).step_by(2).filter(is_free)) })
        }
        Asked::HasBooted { serial } => {
            sdk.shell(&serial, &["getprop", "sys.boot_completed"]).is_ok_and(|it| it.trim() == "1").into()
        }
        Asked::Prepare { serial, wanted } => json!(fitness::prepare(&sdk, &serial, &wanted)?),
    })
}

/// For `doctor`: each thing by its name, with what was found of it.
pub fn survey(folder: &Path, variables: &Variables) -> Vec<(&'static str, Result<String>)> {
    let sdk = Sdk::new(variables);
    let listed = |names: Vec<String>, what: &str, help: &str| match names.is_empty() {
        true => Err(unfit(format!("There is no {what}."), help)),
        false => Ok(format!("{}.", names.join(", "))),
    };
    let ready =
        |all: Vec<(String, String)>| Vec::from_iter(all.into_iter().filter(|it| it.1 == "device").map(|it| it.0));
    let version = |name: &str| {
        appium_package(folder, variables, name)
            .map(|(_, it)| format!("{name} {}.", it["version"].as_str().unwrap_or_default()))
    };
    vec![
        ("java", sdk.java()),
        ("android-sdk", sdk.adb().and_then(|adb| sdk.check_home().map(|()| format!("{}.", adb.display())))),
        ("emulators", sdk.emulators().and_then(|all| listed(all, "emulator", sdk::MAKE_AN_EMULATOR))),
        ("devices", sdk.devices().and_then(|all| listed(ready(all), "device that is ready", sdk::CONNECT_A_DEVICE))),
        ("appium", version("appium")),
        ("uiautomator2", version("appium-uiautomator2-driver")),
    ]
}
