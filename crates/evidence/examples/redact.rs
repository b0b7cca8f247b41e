//! Times the redactor on a log with 100 secrets in it. `npm run bench -- redact` runs it: `redact MODE MEGABYTES`.

use std::time::Instant;

use truegreen_evidence::{Digest, RedactedStream, Redactor};

const PIECE: usize = 64 << 10;

/// Words, passwords with marks to escape, hex keys and long tokens.
fn secret(number: usize) -> String {
    let random = Digest::of(number.to_string());
    let random = random.as_str();
    match number % 4 {
        0 => format!("{}-{}", ["correct", "Expected", "the order", "local"][number / 4 % 4], &random[..8]),
        1 => format!("p@ss/{}&\"{}", &random[..6], &random[6..10]),
        2 => random[..32].to_owned(),
        _ => format!("tok_{random}"),
    }
}

/// A megabyte of what tests print, with a secret in every fortieth line.
fn log() -> String {
    let mut text = String::new();
    for line in 0.. {
        let id = Digest::of(format!("line {line}")).short().to_owned();
        text += &match line % 40 {
            0 => format!("signing in with {}\n", secret(line / 40 % 100)),
            1 => format!("  authorization: Bearer {id}{id}\n"),
            _ => match line % 5 {
                0 => format!(
                    "  ✓ {line} tests/cart.spec.ts:14:9 › the order is kept after a reload ({}ms)\n",
                    line % 900
                ),
                1 => format!("GET http://localhost:3000/api/orders/{id}?page=2&sort=date 200 {}ms\n", line % 70),
                2 => format!(
                    "{{\"id\":\"{id}\",\"items\":[{{\"name\":\"Blue mug\",\"price\":{line}}}],\"paid\":false}}\n"
                ),
                3 => "    - waiting for getByRole('button', { name: 'Pay' }) resolved to <button class=\"primary\">\n"
                    .into(),
                _ => format!("    at Checkout.submit (/srv/shop/tests/pages/checkout.ts:{}:11)\n", line % 300),
            },
        };
        if text.len() >= 1_000_000 {
            break;
        }
    }
    text
}

fn main() {
    let words: Vec<String> = std::env::args().collect();
    let (is_stream, rounds) = (words[1] == "stream", words[2].parse::<usize>().expect("a number of megabytes"));
    let (text, started, mut redactor) = (log(), Instant::now(), Redactor::default());
    (0..100).for_each(|number| redactor.learn_secret(&format!("S{number}"), &secret(number)));
    let (mut stream, mut hidden) = (RedactedStream::new(redactor.clone()), 0);
    for _ in 0..rounds {
        let mut rest = text.as_str();
        while !rest.is_empty() {
            // A stream is cut anywhere. Stored text comes whole, at most this much at a time.
            let cut = rest.floor_char_boundary(PIECE);
            let piece;
            (piece, rest) =
                rest.split_at(if is_stream { cut } else { rest[..cut].rfind('\n').map_or(cut, |at| at + 1) });
            hidden += if is_stream { stream.push(piece) } else { redactor.redact(piece) }.matches('$').count();
        }
    }
    let speed = (rounds * text.len()) as f64 / 1e6 / started.elapsed().as_secs_f64();
    assert_eq!(hidden, rounds * text.matches("signing in").count(), "each planted secret is hidden");
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok());
    println!("{}", serde_json::json!({ "megabytesASecond": speed, "peakMegabytes": peak.map(|peak| peak / 1024.0) }));
}
