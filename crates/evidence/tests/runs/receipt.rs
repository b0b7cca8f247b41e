//! What a receipt and a record say, and what keeps one from being believed.

use base64::prelude::{BASE64_STANDARD, Engine};
use ring::signature::Ed25519KeyPair;
use serde_json::{Value, json};

use super::*;

/// The key of the first test vector of RFC 8032, as OpenSSL writes its two halves.
const PRIVATE_KEY: &str = "MC4CAQAwBQYDK2VwBCIEIJ1hsZ3v/VpguoRK9JLsLMREScVpezJpGXA7rAMcrn9g";
const PUBLIC_KEY: &str = "MCowBQYDK2VwAyEA11qYAYKxCrfVS/7TyWQHOg7hcvPapiMlrwIaaPcHURo=";

fn key() -> SigningKey {
    SigningKey::parse(PRIVATE_KEY).unwrap()
}

fn predicate_of(facts: Vec<Fact>) -> Option<Predicate> {
    let log = log(facts);
    Predicate::of(&run_id(), log.tally(), log.digest(), vec![])
}

fn receipt(status: AttemptStatus) -> Vec<u8> {
    Receipt::seal(&predicate_of(run(&[vec![status]])).unwrap(), &key())
}

fn statement_of(receipt: &[u8]) -> Value {
    let envelope: Value = serde_json::from_slice(receipt).unwrap();
    serde_json::from_slice(&BASE64_STANDARD.decode(envelope["payload"].as_str().unwrap()).unwrap()).unwrap()
}

/// Follows the DSSE specification, and uses none of our code.
fn signed_by_another_tool(statement: &Value) -> Vec<u8> {
    let [private, public] = [PRIVATE_KEY, PUBLIC_KEY].map(|key| BASE64_STANDARD.decode(key).unwrap());
    let payload = statement.to_string();
    let signed = format!("DSSEv1 28 application/vnd.in-toto+json {} {payload}", payload.len());
    let sig = Ed25519KeyPair::from_pkcs8_maybe_unchecked(&private).unwrap().sign(signed.as_bytes());
    let envelope = json!({
        "payloadType": "application/vnd.in-toto+json",
        "payload": BASE64_STANDARD.encode(payload),
        "signatures": [{ "keyid": Digest::of(public), "sig": BASE64_STANDARD.encode(sig) }],
    });
    format!("{envelope}\n").into_bytes()
}

fn record(kind: RecordKind) -> Record {
    Record {
        id: run_id(),
        kind,
        outcome: "ready".into(),
        created_at: "2026-01-01T00:00:00.000000Z".into(),
        source: Digest::of("source"),
        runs: vec![NamedRun { run_id: RunId::none(), sha256: Digest::of("receipt") }],
        evidence: vec![],
    }
}

#[test]
fn no_byte_of_a_receipt_can_change() {
    let log = log(facts(&[vec![Passed]], FailureClass::Assertion));
    let predicate = Predicate::of(&run_id(), log.tally(), log.digest(), vec![]).unwrap();
    let bytes = Receipt::seal(&predicate, &SigningKey::parse(&SigningKey::generate_pem()).unwrap());
    assert_eq!(Receipt::open(&bytes).unwrap().predicate, predicate);
    for position in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[position] ^= 1;
        assert_eq!(Receipt::open(&changed).unwrap_err().code, "receipt-changed", "byte {position}");
    }
    assert!(Receipt::open(&[&bytes[..], b" "].concat()).is_err());
}

#[test]
fn a_receipt_is_plain_dsse_that_other_tools_can_check() {
    let receipt = receipt(Passed);
    assert_eq!(receipt, signed_by_another_tool(&statement_of(&receipt)));
    let signer = Receipt::open(&receipt).unwrap().signer;
    assert_eq!(signer.to_pem(), format!("-----BEGIN PUBLIC KEY-----\n{PUBLIC_KEY}\n-----END PUBLIC KEY-----\n"));
}

#[test]
fn a_signature_cannot_be_moved_to_another_outcome() {
    let [mut red, green] = [Failed, Passed].map(|status| serde_json::from_slice::<Value>(&receipt(status)).unwrap());
    red["payload"] = green["payload"].clone();
    let problem = Receipt::open(format!("{red}\n").as_bytes()).unwrap_err();
    assert_eq!(problem.message, "receipt.json was changed: its signature does not match.");
}

#[test]
fn a_sound_signature_does_not_excuse_a_wrong_statement() {
    let someone_else = SigningKey::parse(&SigningKey::generate_pem()).unwrap().public().to_pem();
    for (pointer, value, code, words) in [
        ("/subject/0/digest/sha256", json!(Digest::of("other")), "receipt-changed", "not the source that ran"),
        ("/predicate/signer/publicKey", json!(someone_else), "receipt-changed", "signature does not match"),
        ("/predicate/signer", Value::Null, "receipt-changed", "cannot be read"),
        ("/predicate/outcome", json!("green"), "receipt-changed", "cannot be read"),
        ("/predicateType", json!("urn:truegreen:receipt:run:2"), "newer-format", "run:2"),
    ] {
        let mut statement = statement_of(&receipt(Passed));
        *statement.pointer_mut(pointer).unwrap() = value;
        let problem = Receipt::open(&signed_by_another_tool(&statement)).unwrap_err();
        assert!(problem.code == code && problem.message.contains(words), "{pointer}: {problem:?}");
    }
}

#[test]
fn only_a_whole_ed25519_key_is_a_public_key() {
    let der = BASE64_STANDARD.decode(PUBLIC_KEY).unwrap();
    let mut x25519 = der.clone();
    x25519[8] = 0x6e;
    assert_eq!(PublicKey::parse(PUBLIC_KEY), Some(key().public()));
    for wrong in [der[..der.len() - 1].to_vec(), [&der[..], &[0]].concat(), x25519] {
        assert_eq!(PublicKey::parse(&BASE64_STANDARD.encode(wrong)), None);
    }
}

#[test]
fn a_run_with_no_end_gets_no_receipt() {
    let mut facts = run(&[vec![Passed]]);
    facts.pop();
    assert_eq!(predicate_of(facts), None);
}

#[test]
fn a_receipt_counts_the_reasons_that_were_let_through() {
    let accepted = Reason { accepted: true, ..reason("lax", Level::Off) };
    let reasons = [reason("odd", Level::Warn), reason("odd", Level::Warn), reason("lax", Level::Off), accepted];
    let predicate = predicate_of(with(run(&[vec![Passed]]), reasons.map(Fact::Reason))).unwrap();
    assert_eq!(json!(predicate.reasons), json!({ "warn": { "odd": 2 }, "off": { "lax": 2 } }));
    assert_eq!((predicate.outcome, predicate.accepted), (Outcome::Passed, 1));
}

#[test]
fn a_record_opens_as_it_was_sealed_and_a_run_is_no_record() {
    let record = record(RecordKind::Gate);
    assert_eq!(Record::open(&record.seal(&key())), Ok((record, key().public())));
    assert!(Record::open(&receipt(Passed)).is_err());
}

#[test]
fn a_record_given_for_a_run_names_the_command_that_reads_it() {
    for (kind, name, command) in [
        (RecordKind::Heal, "heal", "heal --from"),
        (RecordKind::Prove, "prove", "verify"),
        (RecordKind::Confirm, "confirm", "verify"),
        (RecordKind::Cleanup, "cleanup", "verify"),
        (RecordKind::Triage, "triage", "verify"),
        (RecordKind::Gate, "gate", "verify"),
    ] {
        let problem = Receipt::open(&record(kind).seal(&key())).unwrap_err();
        assert_eq!(problem.code, "not-a-run");
        assert!(problem.message.contains(&format!("the record of a {name},")), "{problem:?}");
        assert!(problem.help.contains(&format!("`truegreen {command} {}`", run_id())), "{problem:?}");
    }
}
