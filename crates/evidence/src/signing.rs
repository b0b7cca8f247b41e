//! Ed25519 keys in the forms that OpenSSL and `node:crypto` read. The only user of ring's signatures.

use base64::prelude::{BASE64_STANDARD, Engine};
use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};

use crate::Digest;
use crate::id::random_bytes;

/// The DER that RFC 8410 puts before the 32 bytes of a private key (PKCS #8) and of a public one (SPKI).
const PRIVATE_PREFIX: &[u8] = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";
const PUBLIC_PREFIX: &[u8] = b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00";

pub const KEY_VARIABLE: &str = "TRUEGREEN_SIGNING_KEY";

pub struct SigningKey(Ed25519KeyPair);

impl SigningKey {
    pub fn generate_pem() -> String {
        pem("PRIVATE KEY", &[PRIVATE_PREFIX, &random_bytes::<32>()].concat())
    }

    pub fn parse(text: &str) -> Option<Self> {
        Ed25519KeyPair::from_pkcs8_maybe_unchecked(&der(text)?).ok().map(Self)
    }

    pub fn public(&self) -> PublicKey {
        PublicKey([PUBLIC_PREFIX, self.0.public_key().as_ref()].concat())
    }

    pub(crate) fn sign(&self, message: &[u8]) -> Vec<u8> {
        self.0.sign(message).as_ref().to_vec()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PublicKey(Vec<u8>);

impl PublicKey {
    pub fn parse(text: &str) -> Option<Self> {
        der(text).filter(|der| der.len() == PUBLIC_PREFIX.len() + 32 && der.starts_with(PUBLIC_PREFIX)).map(Self)
    }

    pub fn to_pem(&self) -> String {
        pem("PUBLIC KEY", &self.0)
    }

    /// The digest of its SPKI form.
    pub fn id(&self) -> Digest {
        Digest::of(&self.0)
    }

    pub(crate) fn has_signed(&self, message: &[u8], signature: &[u8]) -> bool {
        UnparsedPublicKey::new(&ED25519, &self.0[PUBLIC_PREFIX.len()..]).verify(message, signature).is_ok()
    }
}

fn pem(label: &str, der: &[u8]) -> String {
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", BASE64_STANDARD.encode(der))
}

/// Reads PEM or its bare body, also after a CI form has turned its line ends into spaces or `\n`.
fn der(text: &str) -> Option<Vec<u8>> {
    let body = text.split("-----").nth(2).unwrap_or(text).replace("\\n", "").replace("\\r", "");
    BASE64_STANDARD.decode(body.split_whitespace().collect::<String>()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_reads_the_same_however_it_was_pasted() {
        let pem = SigningKey::generate_pem();
        let public = SigningKey::parse(&pem).unwrap().public();
        let body = pem.lines().nth(1).unwrap().to_owned();
        for form in [pem.replace('\n', "\r\n"), pem.replace('\n', " "), pem.replace('\n', "\\n"), body] {
            assert_eq!(SigningKey::parse(&form).unwrap().public(), public, "{form}");
        }
        assert_eq!(PublicKey::parse(&public.to_pem()), Some(public.clone()));
        assert!(SigningKey::parse(&public.to_pem()).is_none());
        assert!(PublicKey::parse(&pem).is_none());
    }
}
