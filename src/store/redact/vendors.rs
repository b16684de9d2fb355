//! Tokens that are known by their start. `docs/store.md` says where the formats were checked.

use std::ops::Range;

use super::looks::is_name;

/// A longer token is judged by this much of its start, so that a long run is not read again from each prefix in it.
const MAX_JUDGED_BYTES: usize = 4096;

/// What a token has besides letters and digits.
const PLAIN: &str = "";
const URL_SAFE: &str = "-_";
const DOTTED: &str = "-_.";
const BASE64: &str = "+/=%";

/// Some prefixes, what may follow them, and how much of it at least. Vendors lengthen tokens, so there is no most.
#[rustfmt::skip]
const FORMATS: [(&[&str], &str, usize); 23] = [
    // AWS
    (&["AKIA", "ASIA", "ABIA", "ACCA"], PLAIN, 16),
    (&["ABSK", "bedrock-api-key-", "IQoJb3JpZ2lu", "FwoGZXIvYXdz", "FQoGZXIvYXdz"], BASE64, 60),
    // GitHub
    (&["ghp_", "gho_", "ghu_", "ghr_", "github_pat_"], "_", 20),
    (&["ghs_"], DOTTED, 20),
    // GitLab
    (&["glpat-", "gldt-", "glrt-", "glrtr-", "glft-", "glffct-", "glsoat-", "glimt-", "glagent-"], DOTTED, 20),
    (&["gloas-", "glptt-", "glcbt-", "glwt-", "GR1348941"], DOTTED, 20),
    // Slack
    (&["xoxa-", "xoxb-", "xoxc-", "xoxe-", "xoxo-", "xoxp-", "xoxr-", "xoxs-", "xapp-", "xwfp-"], URL_SAFE, 12),
    (&["xoxd-"], BASE64, 40),
    (&["hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/"], "/", 28),
    // Anthropic, OpenAI and OpenRouter
    (&["sk-ant-", "sk-proj-", "sk-svcacct-", "sk-admin-", "sk-None-", "sk-or-"], URL_SAFE, 16),
    (&["sk-"], PLAIN, 32),
    // Stripe
    (&["sk_live_", "sk_test_", "sk_prod_", "rk_live_", "rk_test_", "rk_prod_"], PLAIN, 16),
    (&["sk_org_"], "_", 16),
    (&["whsec_"], BASE64, 24),
    // Google
    (&["AIza"], URL_SAFE, 35),
    (&["AQ.", "1//0"], URL_SAFE, 30),
    (&["ya29."], DOTTED, 20),
    (&["GOCSPX-"], URL_SAFE, 16),
    // npm and PyPI
    (&["npm_", "npms_"], PLAIN, 34),
    (&["pypi-Ag"], URL_SAFE, 40),
    // Hugging Face
    (&["hf_", "api_org_"], PLAIN, 30),
    (&["hf_jwt_", "hf_oauth_"], DOTTED, 30),
    // A JSON Web Token
    (&["eyJ"], DOTTED, 30),
];

/// The tokens in a long run of the characters that tokens are made of.
pub fn find(text: &str, run: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut covered = 0;
    run.clone().filter_map(move |at| {
        if at < covered
            || !may_start_prefix(&text.as_bytes()[at..run.end])
            || !starts_word(&text.as_bytes()[..at])
        {
            return None;
        }
        covered = at + token_length(&text[at..run.end])?;
        Some(at..covered)
    })
}

/// For each first byte of a prefix, a bit for each second one. Nearly every place in a text fails this test.
const OPENINGS: [u128; 128] = {
    let mut openings = [0; 128];
    let mut format = 0;
    while format < FORMATS.len() {
        let mut prefixes = FORMATS[format].0;
        while let [prefix, rest @ ..] = prefixes {
            openings[prefix.as_bytes()[0] as usize] |= 1 << prefix.as_bytes()[1];
            prefixes = rest;
        }
        format += 1;
    }
    openings
};

/// `run` is ASCII.
fn may_start_prefix(run: &[u8]) -> bool {
    matches!(*run, [first, second, ..] if OPENINGS[usize::from(first)] >> second & 1 == 1)
}

/// Whether a word may start after these bytes: the `n` of `\n` and the `D` of `%3D` are no part of one.
fn starts_word(before: &[u8]) -> bool {
    match before {
        [.., b'\\', _] | [.., b'%', _, _] | [.., b'[' | b';', b'm'] | [.., b'[' | b';', _, b'm'] => true,
        [.., b'[' | b';', b'0'..=b'9', b'0'..=b'9', b'm'] => true,
        _ => before.last().is_none_or(|byte| !byte.is_ascii_alphanumeric()),
    }
}

fn token_length<'a>(text: &'a str) -> Option<usize> {
    FORMATS.iter().find_map(|(prefixes, others, least)| {
        let prefix = prefixes.iter().find(|it| text.starts_with(*it))?;
        let rest = &text[prefix.len()..];
        let body_in = |rest: &'a str| {
            let mut parts = rest.split(|it: char| !it.is_ascii_alphanumeric() && !others.contains(it));
            parts.next().unwrap_or_default().trim_end_matches('.')
        };
        let body = body_in(&rest[..rest.len().min(MAX_JUDGED_BYTES)]);
        let has_form = match *prefix {
            "eyJ" => body
                .split_once(".eyJ")
                .and_then(|(_, rest)| rest.split_once('.'))
                .is_some_and(|it| it.1.len() >= 16),
            "AKIA" | "ASIA" | "ABIA" | "ACCA" => body.len() == *least && !body.contains(char::is_lowercase),
            _ => !is_name(body),
        };
        (body.len() >= *least && has_form).then(|| prefix.len() + body_in(rest).len())
    })
}
