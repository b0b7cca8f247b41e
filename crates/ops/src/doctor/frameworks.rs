//! Whether the project's pytest or Cypress, and the tools for Android, are there.

use std::path::Path;

use truegreen_evidence::Problem;
use truegreen_runner::Framework;
use truegreen_runner::adapter::Tool;

use super::Check;
use crate::Context;

const DRIVERS: [&str; 4] = ["chromedriver", "geckodriver", "msedgedriver", "safaridriver"];

pub fn checks(context: &Context, root: &Path, framework: Framework) -> Vec<Check> {
    let (cwd, variables) = (&context.host.cwd, &context.variables_for_others());
    let tool = Tool::find(framework, cwd, root, variables);
    if framework == Framework::Cypress {
        return vec![
            match tool.and_then(|tool| tool.check_binary(&context.host.node, variables).and(tool.version())) {
                Ok(version) => {
                    let message = format!(
                        "{version} is here. This adapter is unqualified: it has never run against a real Cypress."
                    );
                    Check::risk("cypress", message, "Compare a first run's results with those of `npx cypress run`.")
                }
                Err(problem) => Check::of("cypress", Err(problem)),
            },
        ];
    }
    let pytest = tool.and_then(|tool| Ok::<_, Problem>(format!("{}, under {}.", tool.version()?, tool.path.display())));
    let driver = DRIVERS.iter().find_map(|name| which::which_in(name, variables.get("PATH"), cwd).ok());
    let driver = driver.map(|path| Check::of("driver", Ok(format!("{}.", path.display())))).unwrap_or_else(|| {
        let message = "No browser's driver is on the PATH. Tests with Selenium need one, or will download it.";
        Check::risk("driver", message, "Install one, as with `sudo apt-get install chromium chromium-driver`.")
    });
    vec![Check::of("pytest", pytest), driver]
}

pub fn android(context: &Context) -> Vec<Check> {
    let all = truegreen_device::survey(&context.host.cwd, &context.variables_for_others());
    let is_missing = |name: &str| all.iter().any(|(it, found)| *it == name && found.is_err());
    // Either is enough to run on.
    let has_one = !is_missing("emulators") || !is_missing("devices");
    let check = |(name, found): (&'static str, truegreen_evidence::Result<String>)| match found {
        Err(problem) if has_one && matches!(name, "emulators" | "devices") => {
            Check::risk(name, problem.message, problem.help)
        }
        found => Check::of(name, found),
    };
    all.into_iter().map(check).collect()
}
