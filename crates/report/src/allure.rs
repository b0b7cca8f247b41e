//! A folder of results for Allure 2 and 3. What is unproven is `broken`.

use serde_json::{Value, json};
use truegreen_evidence::pack::PackStep;
use truegreen_evidence::text::safe;
use truegreen_evidence::{Digest, SuiteRef};

use crate::entries::Entry;
use crate::{Dossier, Standing};

/// Other tools write it too, so one that is there and is not ours stays.
pub const ENVIRONMENT_FILE: &str = "environment.properties";
pub const PROPERTY_PREFIX: &str = "truegreen.";

/// What the names of a suite's files start with, so that the next export can replace them.
pub fn prefix(suite: &SuiteRef) -> String {
    let key = Digest::of_parts([&suite.name, &suite.config, suite.profile.as_deref().unwrap_or_default()]);
    format!("truegreen-{}-", &key.short()[..8])
}

/// Takes those of this depth, each with those within it.
fn nested(steps: &mut &[PackStep], depth: u32, clock: &mut u64) -> Vec<Value> {
    let mut all = Vec::new();
    while let Some((step, rest)) = steps.split_first().filter(|(step, _)| step.depth >= depth) {
        let (start, status) = (
            *clock,
            if step.failed {
                "failed"
            } else if step.duration_ms.is_none() {
                "broken"
            } else {
                "passed"
            },
        );
        *steps = rest;
        let within = nested(steps, step.depth + 1, clock);
        *clock = start + step.duration_ms.unwrap_or_default();
        all.push(json!({ "name": safe(&step.title), "status": status, "stage": "finished", "start": start, "stop": clock, "steps": within }));
    }
    all
}

fn result(entry: &Entry, dossier: &Dossier, attachments: &[Value]) -> Value {
    let heading = &dossier.heading;
    let last = entry.test.and_then(|test| test.attempts.last());
    let slot = last.and_then(|attempt| attempt.slot);
    let start = slot.map_or(heading.started_at_ms(), |slot| slot.started_at_ms);
    let labels = [
        ("framework", "truegreen".to_owned()),
        ("parentSuite", entry.project.clone()),
        ("suite", entry.file.clone()),
        ("host", slot.and_then(|slot| slot.shard).map_or(safe(&heading.project), |shard| format!("shard {shard}"))),
        ("thread", slot.map(|slot| format!("worker {}", slot.worker + 1)).unwrap_or_default()),
        ("tag", if entry.standing == Standing::Unproven { "unproven".into() } else { String::new() }),
    ];
    let labels = labels.into_iter().chain(dossier.provenance()).filter(|(_, value)| !value.is_empty());
    let status = match entry.standing {
        Standing::Failed => "failed",
        Standing::Unproven => "broken",
        Standing::Passed | Standing::Flaky => "passed",
        Standing::Skipped => "skipped",
    };
    let mut details = json!({ "flaky": entry.standing == Standing::Flaky });
    if let Some(trouble) = &entry.trouble {
        (details["message"], details["trace"]) = (json!(trouble.message), json!(trouble.details));
    }
    let steps = entry.pack.as_ref().map(|pack| nested(&mut &pack.steps[..], 0, &mut start.clone()));
    let id = format!("{}{}", prefix(&heading.suite), entry.id);
    json!({
        "uuid": format!("{}-{}", heading.run_id, entry.id),
        "historyId": id,
        "testCaseId": id,
        "name": entry.title,
        "fullName": format!("{} › {}", entry.file, entry.title),
        "status": status,
        "statusDetails": details,
        "stage": "finished",
        "start": start,
        "stop": start + last.map_or(0, |attempt| attempt.duration_ms),
        "labels": labels.map(|(name, value)| json!({ "name": name, "value": value })).collect::<Value>(),
        "parameters": Vec::from_iter((!entry.project.is_empty()).then(|| json!({ "name": "Project", "value": entry.project }))),
        "steps": steps.unwrap_or_default(),
        "attachments": attachments,
    })
}

/// Each file's name and bytes.
pub fn render<'a>(dossier: &'a Dossier) -> impl Iterator<Item = (String, Vec<u8>)> + 'a {
    let prefix = prefix(&dossier.heading.suite);
    let of_entry = move |entry: Entry| {
        let (mut files, mut attachments) = (Vec::new(), Vec::new());
        for ((path, png), number) in entry.pictures().filter_map(|path| Some((path, (dossier.file)(path)?))).zip(1..) {
            let source = format!("{prefix}{}-{number}-attachment.png", entry.id);
            attachments.push(json!({ "name": path.splitn(3, '-').last(), "source": source, "type": "image/png" }));
            files.push((source, png));
        }
        files.push((
            format!("{prefix}{}-result.json", entry.id),
            result(&entry, dossier, &attachments).to_string().into_bytes(),
        ));
        files
    };
    let properties = dossier.provenance().into_iter().map(|(name, value)| format!("{PROPERTY_PREFIX}{name}={value}\n"));
    dossier
        .entries()
        .flat_map(of_entry)
        .chain([(ENVIRONMENT_FILE.to_owned(), String::from_iter(properties).into_bytes())])
}
