//! YAML cases, their mistakes and their templates.

use truegreen_evidence::text::{count, grouped, shorten};
use truegreen_ops::cases::{CaseAction, CaseDocument, CaseOutcome};

use super::findings::Titles;
use super::{BOLD, DIM, GREEN, Page, RED, safe, word};

impl Page {
    pub(super) fn cases(&mut self, document: &CaseDocument) {
        let file = safe(document.file.as_deref().unwrap_or_default());
        if let Some(text) =
            document.text.as_ref().filter(|_| document.action == CaseAction::Show || document.version.is_none())
        {
            // As a comment, so that what is printed is still the case.
            document
                .version
                .iter()
                .for_each(|version| self.line(self.paint(DIM, &format!("# {file}, version {version}"))));
            text.lines().for_each(|line| self.line(safe(line)));
            if document.mistakes.is_empty() {
                return;
            }
        }
        for mistake in &document.mistakes {
            let place = mistake.location.as_ref().map(|at| self.place(at)).unwrap_or_default();
            self.line(format!("  {}  {}", self.paint(BOLD, &place), safe(&mistake.message)));
            self.help("    ", &mistake.help);
        }
        self.reasons(&document.findings, &Titles::new());
        let (cases, version) = (count(document.cases.len(), "case"), document.version.as_deref().unwrap_or_default());
        let (summary, help) = match (document.outcome, document.action) {
            (Some(CaseOutcome::Stale), CaseAction::New) => {
                (format!("{file} is already there."), "Choose another name.".into())
            }
            (Some(CaseOutcome::Stale), _) if version.is_empty() => {
                (format!("{file} is gone."), "Save it with no version.".into())
            }
            (Some(CaseOutcome::Stale), _) => (
                format!("{file} is at version {version}, which is not the one given, so it was left alone."),
                "Read it with `case show`, take in what changed, and give that version.".into(),
            ),
            (Some(CaseOutcome::Invalid), action) => {
                let broken = count(document.cases.iter().filter(|case| case.mistakes > 0).count(), "case");
                let unsaved =
                    if matches!(action, CaseAction::Save | CaseAction::New) { " Nothing was written." } else { "" };
                (format!("{} in {broken}.{unsaved}", count(document.mistakes.len(), "mistake")), String::new())
            }
            (_, CaseAction::New) if document.file.is_none() => {
                self.templates(document);
                (
                    format!("{}.", count(document.templates.len(), "template")),
                    "`truegreen case new PATH --template NAME --param NAME=VALUE`".into(),
                )
            }
            (_, CaseAction::Save | CaseAction::New) => (
                format!("Saved {file}, version {version}."),
                if document.cases.is_empty() { String::new() } else { format!("`truegreen run {file}` runs it.") },
            ),
            (_, CaseAction::Delete) => (format!("Deleted {file}."), String::new()),
            (_, CaseAction::List) => {
                self.folders(document);
                (
                    format!("{cases}."),
                    if document.cases.is_empty() {
                        "`truegreen case new NAME` makes one.".into()
                    } else {
                        String::new()
                    },
                )
            }
            _ => (format!("{cases}, with no mistake."), String::new()),
        };
        let label =
            |it| self.paint(if it == CaseOutcome::Valid { GREEN } else { RED }, &word(it).to_uppercase()) + "  ";
        self.line(format!(
            "{} {}{summary}",
            self.paint(BOLD, "truegreen:"),
            document.outcome.map(label).unwrap_or_default()
        ));
        (!help.is_empty()).then(|| self.help("  ", &help));
    }

    fn folders(&mut self, document: &CaseDocument) {
        let parts =
            |file: &str| file.rsplit_once('/').map_or((".".to_owned(), file.to_owned()), |(a, b)| (a.into(), b.into()));
        for same in grouped(&document.cases, |case| parts(&case.file).0) {
            let name = parts(&same[0].file).0;
            let description =
                document.folders.iter().find(|it| it.folder == name).and_then(|it| it.description.as_deref());
            let about = description
                .and_then(|text| text.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#')));
            self.line(format!(
                "{}  {}",
                self.paint(BOLD, &safe(&name)),
                self.paint(DIM, &safe(&shorten(about.unwrap_or_default(), 100)))
            ));
            let width = same.iter().map(|case| parts(&case.file).1.chars().count()).max().unwrap_or(0).min(40);
            for case in same {
                let wrong = if case.mistakes > 0 {
                    self.paint(RED, &format!("  {}", count(case.mistakes, "mistake")))
                } else {
                    String::new()
                };
                let words =
                    [shorten(&case.title, 100)].into_iter().chain(case.tags.clone()).collect::<Vec<_>>().join(" ");
                self.line(format!("  {:width$}  {}{wrong}", safe(&parts(&case.file).1), safe(&words)));
            }
        }
    }

    fn templates(&mut self, document: &CaseDocument) {
        for template in &document.templates {
            self.line(format!("{}  {}", self.paint(BOLD, &safe(&template.name)), safe(&template.description)));
            for (name, param) in &template.params {
                let default =
                    param.default.as_ref().map_or("Required.".to_owned(), |it| format!("The default is {it:?}."));
                self.line(safe(&format!("  {name:10} {:8} {} {default}", word(param.kind), param.description)));
            }
        }
    }
}
