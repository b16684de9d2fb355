//! Secrets that are known by where they stand: in a URL, a header, a variable or after a flag.

use std::ops::Range;

use memchr::{memchr_iter, memmem};

use super::looks::{is_name, is_placeholder};
use crate::text::{file_name, leading_number, offset_in};

const MAX_NAME_BYTES: usize = 60;
const MAX_VALUE_BYTES: usize = 4096;
/// How far before a flag its program may stand.
const MAX_COMMAND_BYTES: usize = 300;
const MIN_PASSWORD_BYTES: usize = 3;
const MIN_TOKEN_BYTES: usize = 8;
const MIN_RANDOM_BYTES: usize = 20;

/// Endings of names, in lower case and without `_` or `-`.
const PASSWORDS: [&str; 7] =
    ["password", "passwd", "passphrase", "sshpass", "requirepass", "storepass", "keypass"];
const TOKENS: [&str; 12] = [
    "token",
    "secret",
    "apikey",
    "accesskey",
    "secretkey",
    "secretkeybase",
    "privatekey",
    "accountkey",
    "bearer",
    "jwt",
    "assertion",
    "cliauth",
];
/// These mark a place in a list, and open nothing.
const CURSORS: [&str; 4] = ["pagetoken", "nexttoken", "continuationtoken", "synctoken"];
/// In a URL's query, these hold a secret if what they hold looks random.
const VAGUE: [&str; 6] = ["key", "code", "auth", "sig", "signature", "session"];
const HEADERS: [&str; 6] =
    ["authorization", "apikey", "privatetoken", "authtoken", "vaulttoken", "secretaccesskey"];
const SCHEMES: [&str; 3] = ["bearer ", "basic ", "token "];

/// Where a short flag has the password.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// `-pPASSWORD`
    Attached,
    /// `-p PASSWORD`
    Next,
    /// `-u USER:PASSWORD`
    AfterUser,
}

/// Some flags, and the words before them on a command line that make them give a password.
const SHORT_FLAGS: [(&[&str], Place, &[&str]); 8] = [
    (&["-p"], Place::Attached, &["mysql", "mysqldump", "mysqladmin", "mariadb", "sshpass", "7z"]),
    (&["-p"], Place::Next, &["sshpass", "login", "mongo", "mongosh", "mongodump", "cqlsh"]),
    (&["-P"], Place::Next, &["sqlcmd", "bcp", "mosquitto_pub", "mosquitto_sub", "zip", "unzip", "ipmitool"]),
    (&["-a"], Place::Next, &["redis-cli", "valkey-cli"]),
    (&["-w"], Place::Next, &["ldapsearch", "ldapmodify", "add-generic-password"]),
    (&["-u", "-U", "--user", "--proxy-user"], Place::AfterUser, &["curl"]),
    (&["-a", "--auth"], Place::AfterUser, &["http", "https", "xh"]),
    (&["-pass", "-passin", "-passout"], Place::AfterUser, &["openssl"]),
];

/// What a name says of its value.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Password,
    Token,
    /// Either a secret or something plain.
    Vague,
}

impl Holds {
    fn of(name: &str) -> Option<Self> {
        let last_word = name.rsplit(['_', '-', '.']).next()?.to_ascii_lowercase();
        let joined = joined(name);
        let ends = |endings: &[&str]| endings.iter().any(|ending| joined.ends_with(ending));
        if ends(&PASSWORDS) || (["pass", "pwd"].contains(&last_word.as_str()) && name != "PWD") {
            return Some(Self::Password);
        }
        if ends(&TOKENS) {
            return (!ends(&CURSORS)).then_some(Self::Token);
        }
        VAGUE.contains(&last_word.as_str()).then_some(Self::Vague)
    }

    /// `is_sure` says that the value is no code or prose, so that plain words there are the secret itself.
    fn is_secret(self, value: &str, is_sure: bool) -> bool {
        let least = match self {
            Self::Password => MIN_PASSWORD_BYTES,
            Self::Token => MIN_TOKEN_BYTES,
            Self::Vague => MIN_RANDOM_BYTES,
        };
        let is_words =
            || is_name(value) && (self == Self::Vague || !value.contains(|it: char| it.is_ascii_digit()));
        value.len() >= least && !is_placeholder(value) && ((is_sure && self != Self::Vague) || !is_words())
    }
}

fn joined(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect()
}

/// The name that some text ends in.
fn last_name(text: &str) -> &str {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
    &text[text.len() - text.bytes().rev().take(MAX_NAME_BYTES).take_while(is_part).count()..]
}

/// The value that some text starts with, without its quotes. One that has none ends at a space or one of `ends`.
fn first_value<'a>(text: &'a str, ends: &str) -> &'a str {
    let text = &text[..text.floor_char_boundary(MAX_VALUE_BYTES)];
    let quoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.split_once(quote));
    if let Some((value, _)) =
        quoted.filter(|(value, _)| !value.contains('\n') && !value.starts_with([' ', ',', ')']))
    {
        return value;
    }
    let ends_value = |it: char| it.is_whitespace() || "\"'`\\".contains(it) || ends.contains(it);
    text.split(ends_value).next().unwrap_or_default().trim_end_matches(';')
}

/// `is_command` says that all of the text is a command line.
pub fn find(text: &str, runs: &[Range<usize>], is_command: bool) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let assigned =
        memchr_iter(b'=', bytes).filter_map(|at| assigned(&text[..at], &text[at + 1..], is_command));
    let flagged =
        memmem::find_iter(bytes, " -").filter_map(|at| flagged(&text[..at], &text[at + 1..], is_command));
    let addresses = ["://", ":\\/\\/"].into_iter().flat_map(|start| {
        memmem::find_iter(bytes, start).filter_map(move |at| in_address(&text[at + start.len()..]))
    });
    let schemes = memmem::find_iter(bytes, "uthorization").chain(memmem::find_iter(bytes, "UTHORIZATION"));
    let schemes = schemes.filter_map(|at| after_scheme(&text[at + "uthorization".len()..]));
    let headers = runs.iter().filter_map(|run| in_header(&text[..run.start], &text[run.clone()]));
    let piped = is_command.then(|| piped_to_login(text)).flatten();
    let secrets = assigned.chain(flagged).chain(addresses).chain(schemes).chain(headers).chain(piped);
    secrets.filter_map(|secret| offset_in(text, secret).map(|start| start..start + secret.len())).collect()
}

/// `?token=X`, `--password=X` or `DB_PASSWORD=X`, but not a keyword argument.
fn assigned<'a>(before: &str, after: &'a str, is_command: bool) -> Option<&'a str> {
    let name = last_name(before);
    let lead = &before[..before.len() - name.len()];
    let in_query =
        lead.ends_with(['?', '&', ';', '#']) || (lead.ends_with('\\') && name.starts_with("u0026"));
    let is_variable = !name.contains(char::is_lowercase) && !lead.ends_with('(');
    let is_setting = name.starts_with('-') || name.starts_with("_auth");
    if name.is_empty() || after.starts_with('=') || !(in_query || is_variable || is_setting || is_command) {
        return None;
    }
    let holds = Holds::of(name).filter(|holds| in_query || *holds != Holds::Vague)?;
    let value = first_value(after, if in_query { "&;#<>" } else { "" });
    let rest = after.get(offset_in(after, value)? + value.len()..)?.trim_start_matches(['"', '\'']);
    let is_argument =
        !in_query && !is_command && (value.ends_with([',', ')', '(']) || rest.starts_with([',', ')']));
    let is_sure = is_command || (holds == Holds::Password && !value.contains('.'));
    (!is_argument && holds.is_secret(value, is_sure)).then_some(value)
}

/// `--password X`, `mysql -pX` or `curl -u me:X`. `rest` starts with the flag.
fn flagged<'a>(before: &str, rest: &'a str, is_command: bool) -> Option<&'a str> {
    let flag = first_value(rest, "=");
    let next = first_value(rest[flag.len()..].strip_prefix([' ', '=']).unwrap_or_default(), "");
    if let Some(holds) = Holds::of(flag).filter(|holds| *holds != Holds::Vague && !flag.starts_with("-pass"))
        && !flag.starts_with("--no-")
        && holds.is_secret(next, is_command)
    {
        return Some(next);
    }
    SHORT_FLAGS.iter().find_map(|(flags, place, programs)| {
        let attached = flags.iter().find_map(|it| rest.strip_prefix(it))?;
        let value = match (place, flags.contains(&flag)) {
            (Place::Attached, _) => first_value(attached, ""),
            (Place::Next, true) => next,
            (Place::AfterUser, true) => next.split_once(':')?.1,
            (Place::AfterUser, false) if !flag.starts_with("--") => {
                first_value(attached, "").split_once(':')?.1
            }
            _ => return None,
        };
        let start = before.ceil_char_boundary(before.len().saturating_sub(MAX_COMMAND_BYTES));
        let mut words = before[start..].rsplit(['\n', ';', '|', '&']).next()?.split([' ', '"', '\'', '`']);
        let has_program = words.any(|word| programs.contains(&file_name(word)));
        // A port follows `-p` just as often.
        let is_port = value.bytes().all(|byte| byte.is_ascii_digit() || byte == b':') && value.len() <= 11;
        (has_program && !is_port && Holds::Password.is_secret(value, is_command || *place != Place::Next))
            .then_some(value)
    })
}

/// `echo X | docker login --password-stdin`
fn piped_to_login(line: &str) -> Option<&str> {
    let (before, _) = line.split_once("-stdin").or(line.split_once("--with-token"))?;
    let (_, echoed) = before.rsplit_once('|')?.0.rsplit_once("echo ")?;
    Some(first_value(echoed.trim_start_matches("-n "), "")).filter(|it| Holds::Password.is_secret(it, true))
}

/// The password of `user:password@host`, or the token of `token@host`. `address` is what follows the scheme.
fn in_address(address: &str) -> Option<&str> {
    let address = &address[..address.floor_char_boundary(MAX_VALUE_BYTES)];
    let address = address.split(|it: char| it.is_whitespace() || "\"'`".contains(it)).next()?;
    // A user's name may hold an `@`, and a password that was never escaped an `@` or a `/`.
    let host_end = address.match_indices('/').map(|it| it.0).find(|at| address[..*at].contains('@'));
    let (login, host) = address[..host_end.unwrap_or(address.len())].rsplit_once('@')?;
    if !host.starts_with(|it: char| it.is_alphanumeric() || "[$_{".contains(it))
        || host.starts_with("sha256:")
    {
        return None;
    }
    let Some((user, password)) = login.split_once(':') else {
        return Some(login).filter(|it| !it.contains('/') && Holds::Vague.is_secret(it, false));
    };
    let is_port = leading_number(password).is_some_and(|(_, rest)| rest.starts_with(['/', '?', '\\']));
    let is_user = !user.contains(['/', '?', '#', '[']);
    (is_user && !is_port && !is_placeholder(password)).then_some(password)
}

/// `": "Bearer X`. `rest` is what follows the name of the header.
fn after_scheme(rest: &str) -> Option<&str> {
    let rest = rest.trim_start_matches(['\\', '"', '\'', ']', ' ', ':', '=', ',', '>']);
    let scheme =
        SCHEMES.iter().find(|it| rest.get(..it.len()).is_some_and(|start| start.eq_ignore_ascii_case(it)))?;
    Some(first_value(&rest[scheme.len()..], ",;)")).filter(|value| Holds::Token.is_secret(value, false))
}

/// `X-Api-Key: X`, for a long run of the characters that tokens are made of.
fn in_header<'a>(before: &str, run: &'a str) -> Option<&'a str> {
    let before = before.trim_end_matches(['"', '\'', ' ']).strip_suffix([':', '='])?;
    let name = joined(last_name(before.trim_end_matches(['"', '\'', '\\', ' '])));
    (HEADERS.iter().any(|header| name.ends_with(header)) && Holds::Vague.is_secret(run, false)).then_some(run)
}
