//! Gets a device ready for one test, and refuses one on which a failure would say nothing of the app.

use regex::Regex;
use serde::Deserialize;
use truegreen_evidence::{Device, Result};

use crate::sdk::{CONNECT_A_DEVICE, Sdk};
use crate::unfit;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Wanted {
    package: String,
    /// The emulator that the run started.
    emulator: Option<String>,
    apk: Option<String>,
    keep_data: bool,
    /// Its `versionName` or its `versionCode`.
    build: Option<String>,
    width_dp: Option<u32>,
    posture: Option<String>,
}

/// What the device's own commands print.
#[derive(Default)]
struct Said {
    power: String,
    window: String,
    package: String,
    size: String,
    density: String,
    state: String,
    process: String,
}

/// The first group of the last match, since an override comes after what it overrides.
fn last<'a>(pattern: &str, text: &'a str) -> Option<&'a str> {
    Regex::new(pattern).ok()?.captures_iter(text).last()?.get(1).map(|it| it.as_str())
}

fn judge(said: &Said, wanted: &Wanted, mut device: Device) -> Result<Device> {
    let (name, package) = (device.name.clone(), &wanted.package);
    if last(r"mWakefulness=(\w+)", &said.power).is_some_and(|it| it != "Awake") {
        return Err(unfit(
            format!("The screen of {name} is dark."),
            "Wake it, and turn on \"Stay awake\" in its developer options.",
        ));
    }
    if last(r"((?:mDreamingLockscreen|mShowingLockscreen|isKeyguardShowing|mKeyguardShowing)=true)", &said.window)
        .is_some()
    {
        return Err(unfit(format!("The screen of {name} is locked."), "Unlock it."));
    }
    // The system's own copy of an updated app is listed after the one in use.
    let own = said.package.split("Hidden system packages").next().unwrap_or_default();
    let Some(code) = last(r"versionCode=(\d+)", own) else {
        return Err(unfit(format!("{package} is not installed on {name}."), "Install it, or give `apk`."));
    };
    let version = last(r"versionName=(.*)", own).unwrap_or_default().trim();
    if let Some(build) = wanted.build.as_ref().filter(|build| ![code, version].contains(&build.as_str())) {
        return Err(unfit(
            format!("{name} has {package} {version} ({code}), and the tests are for {build}."),
            "Install that build.",
        ));
    }
    let dialog = last(
        r"mCurrentFocus=.*(Application Error|Application Not Responding|permissioncontroller|NotificationShade)",
        &said.window,
    );
    if let Some(what) = dialog.or((!said.process.trim().is_empty()).then_some("the app is still running")) {
        return Err(unfit(
            format!("{name} has state left over from before: {what}."),
            "Clear that, or restart the device.",
        ));
    }

    let (size, density) = (last(r"size: (\d+x\d+)", &said.size), last(r"density: (\d+)", &said.density));
    let turns = last(r"mCurrentRotation=(?:ROTATION_)?(\d+)", &said.window)
        .is_some_and(|it| ["1", "3", "90", "270"].contains(&it));
    let pixels = size.and_then(|it| it.split('x').nth(usize::from(turns))?.parse::<u32>().ok());
    let width = pixels
        .zip(density.and_then(|it| it.parse::<u32>().ok()))
        .and_then(|(pixels, dpi)| (pixels * 160).checked_div(dpi));
    if let Some(expected) = wanted.width_dp.filter(|expected| width.is_none_or(|it| it.abs_diff(*expected) > 1)) {
        let found = width.map_or("of an unknown width".to_owned(), |it| format!("{it} dp wide"));
        return Err(unfit(
            format!("{name} is {found}, and the tests are for {expected} dp."),
            "Turn, fold or resize it, or change `widthDp`.",
        ));
    }
    let posture = last(r"Committed state:.*?name='(\w+)'", &said.state).map(|it| it.to_lowercase().replace('_', "-"));
    if let Some(expected) = wanted.posture.as_ref().filter(|expected| posture.as_ref() != Some(expected)) {
        let found = posture.as_deref().unwrap_or("unknown");
        return Err(unfit(
            format!("The posture of {name} is {found}, and the tests are for {expected}."),
            "Fold or unfold it, or change `posture`.",
        ));
    }
    device.display = size.zip(density).map(|(size, density)| format!("{size} at {density} dpi"));
    Ok(Device { posture, build: Some(format!("{package} {version} ({code})")), ..device })
}

pub fn prepare(sdk: &Sdk, serial: &str, wanted: &Wanted) -> Result<Device> {
    let package = wanted.package.as_str();
    if package.is_empty() || !package.chars().all(|it| it.is_ascii_alphanumeric() || "._".contains(it)) {
        return Err(unfit(format!("{package:?} is no package's name."), "Give it as in `com.example.shop`."));
    }
    match sdk.devices()?.iter().find(|(it, _)| it == serial).map(|(_, state)| state.as_str()) {
        Some("device") => {}
        state => {
            return Err(unfit(
                format!("The device {serial} is {}.", state.unwrap_or("not connected")),
                CONNECT_A_DEVICE,
            ));
        }
    }
    wanted.apk.as_ref().map(|apk| sdk.on(serial, &["install", "-r", apk])).transpose()?;
    let ask = |words: &[&str]| sdk.shell(serial, words);
    let installed = ask(&["dumpsys", "package", package])?;
    if installed.contains("versionCode=") {
        ask(&["am", "force-stop", package])?;
        if !wanted.keep_data && !ask(&["pm", "clear", package]).is_ok_and(|it| it.contains("Success")) {
            return Err(unfit(
                format!("{serial} has state left over from before: the app's data could not be cleared."),
                "Clear it by hand, and give `keepData: true`.",
            ));
        }
    }
    let said = Said {
        power: ask(&["dumpsys", "power"])?,
        window: ask(&["dumpsys", "window"])?,
        package: installed,
        size: ask(&["wm", "size"])?,
        density: ask(&["wm", "density"])?,
        // Before Android 12 there is no such command, and `pidof` fails where there is no such process.
        state: ask(&["cmd", "device_state", "state"]).unwrap_or_default(),
        process: ask(&["pidof", package]).unwrap_or_default(),
    };
    let property = |name| ask(&["getprop", name]).ok().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
    let device = Device {
        name: wanted.emulator.clone().unwrap_or(serial.to_owned()),
        model: property("ro.product.model"),
        system: property("ro.build.version.release").map(|it| format!("Android {it}")),
        owned: wanted.emulator.is_some(),
        ..Device::default()
    };
    judge(&said, wanted, device)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit() -> Said {
        Said {
            power: "  mWakefulness=Awake\r\n".into(),
            window: "  mCurrentFocus=Window{1 u0 com.android.launcher/Home}\n  mDreamingLockscreen=false\n  mCurrentRotation=ROTATION_0".into(),
            package: "versionCode=42 minSdk=26\n versionName=1.10\r\nHidden system packages:\n versionCode=1\n versionName=0.1".into(),
            size: "Physical size: 1440x3120\nOverride size: 1080x2400".into(),
            density: "Physical density: 420".into(),
            state: "Committed state: DeviceState{identifier=1, name='HALF_OPENED', app_accessible=true}".into(),
            process: String::new(),
        }
    }

    #[test]
    fn refuses_a_device_that_is_not_as_the_tests_need_it() {
        let wanted = Wanted {
            package: "a.b".into(),
            build: Some("1.10".into()),
            width_dp: Some(411),
            posture: Some("half-opened".into()),
            ..Wanted::default()
        };
        let device = judge(&fit(), &wanted, Device::default()).unwrap();
        assert_eq!([device.display, device.build].map(Option::unwrap), ["1080x2400 at 420 dpi", "a.b 1.10 (42)"]);
        for (said, expected) in [
            (Said { power: "mWakefulness=Dozing".into(), ..fit() }, "is dark"),
            (Said { window: "isKeyguardShowing=true".into(), ..fit() }, "is locked"),
            (Said { window: "mCurrentFocus=Window{2 u0 Application Error: a.b}".into(), ..fit() }, "left over"),
            (Said { window: "mCurrentRotation=ROTATION_90".into(), ..fit() }, "914 dp wide"),
            (Said { process: "311\n".into(), ..fit() }, "still running"),
            (Said { package: "Unable to find package: a.b".into(), ..fit() }, "not installed"),
            (Said { package: "versionCode=41\nversionName=1.1".into(), ..fit() }, "1.1 (41)"),
            (Said { state: String::new(), ..fit() }, "is unknown"),
        ] {
            let message = judge(&said, &wanted, Device::default()).unwrap_err().message;
            assert!(message.contains(expected), "{message}");
        }
    }
}
