//! JUnit XML, kept to what each version of Jenkins's schema allows.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use truegreen_evidence::text::{grouped, safe};

use crate::entries::Entry;
use crate::{Dossier, Standing};

type Xml = Writer<Vec<u8>>;

fn time(milliseconds: u64) -> String {
    format!("{:.3}", milliseconds as f64 / 1000.0)
}

fn pairs<'a>(attributes: &'a [(&'a str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

fn totals(entries: &[&Entry]) -> [(&'static str, String); 4] {
    let number = |standing| entries.iter().filter(|it| it.standing == standing).count().to_string();
    [
        ("tests", entries.len().to_string()),
        ("failures", number(Standing::Failed)),
        ("errors", number(Standing::Unproven)),
        ("skipped", number(Standing::Skipped)),
    ]
}

fn case(xml: &mut Xml, entry: &Entry, folder: &str) -> io::Result<()> {
    let name =
        if entry.project.is_empty() { entry.title.clone() } else { format!("[{}] {}", entry.project, entry.title) };
    let attributes = [("name", name), ("classname", entry.file.clone()), ("time", time(entry.duration_ms))];
    let mut notes: Vec<String> = entry.warnings().map(|it| format!("Warning: {}", it.code)).collect();
    notes.extend(entry.pictures().map(|file| safe(&format!("[[ATTACHMENT|{folder}{file}]]"))));
    let element = xml.create_element("testcase").with_attributes(pairs(&attributes));
    let tag = match entry.standing {
        Standing::Failed => Some("failure"),
        Standing::Unproven => Some("error"),
        Standing::Skipped => Some("skipped"),
        Standing::Passed | Standing::Flaky => None,
    };
    if tag.is_none() && notes.is_empty() {
        return element.write_empty().map(drop);
    }
    let inside = |xml: &mut Xml| {
        match (tag, &entry.trouble) {
            (Some(tag @ ("failure" | "error")), Some(it)) => {
                let element = xml.create_element(tag).with_attributes([("type", &*it.code), ("message", &*it.message)]);
                element.write_text_content(BytesText::new(&it.details))?;
            }
            (Some(tag), _) => _ = xml.create_element(tag).write_empty()?,
            (None, _) => {}
        }
        if !notes.is_empty() {
            xml.create_element("system-out")
                .write_text_content(BytesText::new(&format!("\n{}\n", notes.join("\n"))))?;
        }
        Ok(())
    };
    element.write_inner_content(inside).map(drop)
}

fn suite(xml: &mut Xml, entries: &[&Entry], dossier: &Dossier) -> io::Result<()> {
    let heading = &dossier.heading;
    let own = [
        ("name", entries[0].file.clone()),
        ("time", time(entries.iter().map(|it| it.duration_ms).sum())),
        ("timestamp", heading.started_at.chars().take("0000-00-00T00:00:00".len()).collect()),
    ];
    let property = |xml: &mut Xml, (name, value): (&str, String)| {
        let attributes = [("name", format!("truegreen.{name}")), ("value", value)];
        xml.create_element("property").with_attributes(pairs(&attributes)).write_empty().map(drop)
    };
    let inside = |xml: &mut Xml| {
        let properties = |xml: &mut Xml| dossier.provenance().into_iter().try_for_each(|it| property(xml, it));
        xml.create_element("properties").write_inner_content(properties)?;
        entries.iter().try_for_each(|entry| case(xml, entry, &heading.folder))
    };
    let element = xml.create_element("testsuite").with_attributes(pairs(&own)).with_attributes(pairs(&totals(entries)));
    element.write_inner_content(inside).map(drop)
}

pub fn render(dossier: &Dossier) -> String {
    let entries: Vec<Entry> = dossier.entries().collect();
    let entries: Vec<&Entry> = entries.iter().collect();
    let mut files = grouped(entries.iter().copied(), |entry| &entry.file);
    files.sort_by_key(|file| (file[0].test.is_some(), &file[0].file));
    let own = [("name", "truegreen".to_owned()), ("time", time(dossier.heading.duration_ms))];
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    let mut write = || {
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        // The schema has no `skipped` here.
        let root = xml
            .create_element("testsuites")
            .with_attributes(pairs(&own))
            .with_attributes(pairs(&totals(&entries)[..3]));
        root.write_inner_content(|xml| files.iter().try_for_each(|file| suite(xml, file, dossier))).map(drop)
    };
    write().expect("memory takes any write");
    String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n"
}
