//! A project, a home and a store of their own, and a stand-in for the agent.

use std::cell::{Cell, RefCell};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

pub const PRESS: &str = env!("CARGO_BIN_EXE_press");

pub struct Sandbox {
    _folder: tempfile::TempDir,
    pub home: PathBuf,
    pub project: PathBuf,
    pub store: PathBuf,
    pub variables: Vec<(&'static str, String)>,
    pub session: &'static str,
    pub agent: Option<&'static str>,
    calls: Cell<usize>,
    turn: RefCell<Vec<Value>>,
}

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(path)
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

pub fn id_in(view: &str) -> &str {
    let rest = view.rsplit_once("press show ").expect("a view names its stash").1;
    rest.split([']', ' ']).next().unwrap()
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

/// A copy of `template` for each number, with the number in place of each `#`.
pub fn numbered(numbers: impl IntoIterator<Item = usize>, template: &str) -> String {
    numbers.into_iter().map(|number| template.replace('#', &number.to_string())).collect()
}

/// As a model's tokenizer counts them, and not as press estimates them.
pub fn tokens(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len()
}

/// Over the skeleton threshold. Function N starts on line 3 + 12 N.
pub fn large_python() -> String {
    let function = |n| {
        let steps: String = (0..7)
            .map(|step| format!("    total += weigh(items, {n}, {step}) * RATE  # step {step}\n"))
            .collect();
        format!(
            r#"def task_{n}(items):
    """Does task {n}."""
    total = 0
{steps}    return total

"#
        )
    };
    format!("RATE = 2\n\n{}", (0..50).map(function).collect::<String>())
}

pub fn pip_log() -> String {
    let lines: String = (0..40)
        .map(|n| format!("Collecting p{n}\n  Downloading p{n}-1.0-py3-none-any.whl (12 kB)\n"))
        .collect();
    lines + "Successfully installed p0-1.0"
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let top = dunce::canonicalize(folder.path()).unwrap();
        let [home, project, store] = ["home", "project", "store"].map(|name| top.join(name));
        fs::create_dir_all(project.join(".git")).unwrap();
        fs::create_dir(&home).unwrap();
        Self {
            _folder: folder,
            home,
            project,
            store,
            variables: vec![],
            session: "s1",
            agent: None,
            calls: 0.into(),
            turn: vec![].into(),
        }
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        files.iter().for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    /// A real repository, with these files in its one commit.
    pub fn committed(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::with(files);
        sandbox.git("init -q && git config user.name test && git config user.email test@example.invalid");
        sandbox.git("add -A && git commit -qm first");
        sandbox
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) {
        let output = self.shell(&format!("git {arguments}"));
        assert!(output.status.success(), "{output:?}");
    }

    /// Skeleton mode, with `big.py` in the project.
    pub fn skeletons() -> Self {
        Self::with(&[("big.py", &large_python())]).set("PRESS_SKELETON", "1")
    }

    /// The same project with a new home and store, so that it has no index yet.
    pub fn with_empty_store(&self) -> Self {
        Self { project: self.project.clone(), ..Self::new() }
    }

    pub fn set(mut self, name: &'static str, value: &str) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Replaces the first `old` in a file, as an editor would, with no hook.
    #[track_caller]
    pub fn change_text(&self, path: &str, old: &str, new: &str) {
        assert!(self.text(path).contains(old), "{path} lacks {old}");
        self.write(path, self.text(path).replacen(old, new, 1));
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.project.join(path)).unwrap();
    }

    pub fn text(&self, path: &str) -> String {
        fs::read_to_string(self.project.join(path)).unwrap()
    }

    /// Inherits nothing but PATH, which starts with the binary under test.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let inherited = std::env::var_os("PATH").unwrap();
        let folders = [Path::new(PRESS).parent().unwrap().to_owned()]
            .into_iter()
            .chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", std::env::join_paths(folders).unwrap())
            .env("HOME", &self.home)
            .env("PRESS_STORE_DIR", &self.store);
        command.envs(self.variables.iter().cloned()).current_dir(&self.project);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, arguments: &[&str], input: &[u8]) -> Child {
        let mut child = self.command(PRESS).args(arguments).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input);
        child
    }

    pub fn output(&self, arguments: &[&str]) -> Output {
        self.start(arguments, b"").wait_with_output().unwrap()
    }

    pub fn shell(&self, script: &str) -> Output {
        self.command("sh").args(["-c", script]).output().unwrap()
    }

    #[track_caller]
    pub fn press(&self, arguments: &[&str]) -> String {
        let output = self.output(arguments);
        assert!(
            output.status.success(),
            "{}{}",
            String::from_utf8_lossy(&output.stdout),
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn error(&self, arguments: &[&str]) -> String {
        let output = self.output(arguments);
        assert!(!output.status.success() && output.stdout.is_empty(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// What a command that succeeds prints on stderr.
    #[track_caller]
    pub fn warnings(&self, arguments: &[&str]) -> String {
        let output = self.output(arguments);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// A line for each symbol in the index: its line, its kind and its qualified name.
    pub fn symbols(&self) -> String {
        let described = |row: &Value| {
            let kind = row["kind"].as_str().unwrap();
            let name = row["qualified_name"].as_str().unwrap();
            format!("{} {kind} {name}", row["line"])
        };
        self.rows(&["export", "symbols"]).iter().map(described).collect::<Vec<_>>().join("\n")
    }

    pub fn rows(&self, arguments: &[&str]) -> Vec<Value> {
        self.press(arguments).lines().map(|row| serde_json::from_str(row).unwrap()).collect()
    }

    pub fn last_reason(&self) -> String {
        self.rows(&["log", "--json", "-n", "1"])[0]["reason"].as_str().unwrap_or_default().into()
    }

    /// What the log says went wrong, oldest first.
    pub fn errors(&self) -> Vec<String> {
        self.rows(&["log", "--errors", "--json"])
            .iter()
            .map(|row| row["reason"].as_str().unwrap().into())
            .collect()
    }

    /// What `press doctor` says in one check. `Err` is a fault.
    pub fn finding(&self, check: &str) -> Result<String, String> {
        let output = String::from_utf8(self.output(&["doctor", "--json"]).stdout).unwrap();
        let mut rows = output.lines().map(|row| serde_json::from_str::<Value>(row).unwrap());
        let row = rows.find(|row| row["check"] == check).unwrap();
        let detail = row["detail"].as_str().unwrap().to_owned();
        if row["ok"] == true { Ok(detail) } else { Err(detail) }
    }

    pub fn is_stored(&self, text: &str) -> bool {
        files_in(&self.store)
            .iter()
            .any(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).contains(text))
    }

    pub fn payload(&self, event: &str, mut fields: Value) -> Vec<u8> {
        fields["hook_event_name"] = event.into();
        (fields["session_id"], fields["agent_id"], fields["cwd"]) =
            (self.session.into(), self.agent.into(), json!(self.project));
        fields["transcript_path"] = json!(self.home.join("session.jsonl"));
        fields.to_string().into_bytes()
    }

    /// The hook always exits 0, with one JSON reply or none. It is silent on stderr unless it has panicked.
    #[track_caller]
    pub fn reply_of(output: Output) -> Option<Value> {
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        (!output.stdout.is_empty())
            .then(|| serde_json::from_slice::<Value>(&output.stdout).unwrap()["hookSpecificOutput"].take())
    }

    #[track_caller]
    pub fn hook_bytes(&self, payload: &[u8]) -> Option<Value> {
        Self::reply_of(self.start(&["hook"], payload).wait_with_output().unwrap())
    }

    pub fn hook(&self, event: &str, fields: Value) -> Option<Value> {
        self.hook_bytes(&self.payload(event, fields))
    }

    /// The replacement for a result, if there is one.
    pub fn result(&self, tool: &str, input: Value, response: Value) -> Option<Value> {
        self.calls.set(self.calls.get() + 1);
        let call = json!({"tool_name": tool, "tool_input": input, "tool_use_id": format!("call{}", self.calls.get()), "tool_response": response});
        self.turn.borrow_mut().push(call.clone());
        self.hook("PostToolUse", call).map(|mut reply| reply["updatedToolOutput"].take())
    }

    /// Sets what the model receives for the latest call.
    pub fn deliver(&self, text: &str) {
        self.turn.borrow_mut().last_mut().unwrap()["tool_response"] = text.into();
    }

    pub fn end_turn(&self) {
        assert_eq!(self.hook("PostToolBatch", json!({"tool_calls": self.turn.take()})), None);
    }

    pub fn prompt(&self, text: &str) {
        assert_eq!(self.hook("UserPromptSubmit", json!({"prompt": text})), None);
    }

    /// The view of a command's output, checked against its stash. Over 30,000 characters, the agent saves it.
    #[track_caller]
    pub fn bash(&self, command: &str, output: &str) -> Option<String> {
        let mut response = json!({"stdout": output.chars().take(30_000).collect::<String>(), "stderr": "", "interrupted": false});
        if response["stdout"] != output {
            fs::write(self.home.join("saved.txt"), output).unwrap();
            // The path counts towards a digest's room, so it must not hold the temporary folder's random name.
            response["persistedOutputPath"] = json!("../home/saved.txt");
        }
        let replaced = self.result("Bash", json!({"command": command}), response);
        assert!(replaced.as_ref().is_none_or(|it| it.get("persistedOutputPath").is_none()));
        let view = replaced.map(|response| response["stdout"].as_str().unwrap().to_owned());
        self.deliver(view.as_deref().unwrap_or(output));
        view.inspect(|view| assert_eq!(self.press(&["show", id_in(view)]), output))
    }

    /// Checks that a command's output is not replaced, and gives the log's reason.
    #[track_caller]
    pub fn bash_refusal(&self, command: &str, output: &str) -> String {
        assert_eq!(self.bash(command, output), None, "{command}");
        self.last_reason()
    }

    /// Runs a command for real, and gives the view of its output.
    #[track_caller]
    pub fn view_of(&self, command: &str) -> String {
        self.bash_run(command).1.expect("the output is replaced")
    }

    /// Runs a command for real, and sends its output through the hook.
    pub fn bash_run(&self, command: &str) -> (String, Option<String>) {
        let output = String::from_utf8(self.shell(command).stdout).unwrap().trim_end().to_owned();
        let view = self.bash(command, &output);
        (output, view)
    }

    fn read_part(&self, path: &str, mut input: Value, start: usize, count: usize) -> Option<String> {
        let text = String::from_utf8_lossy(&fs::read(self.project.join(path)).unwrap())
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n");
        let (lines, total): (Vec<_>, _) =
            (text.split('\n').skip(start - 1).take(count).collect(), text.split('\n').count());
        input["file_path"] = json!(self.project.join(path));
        let file = json!({"filePath": input["file_path"], "content": lines.join("\n"), "numLines": lines.len(), "startLine": start, "totalLines": total});
        let replaced = self.result("Read", input, json!({"type": "text", "file": file}));
        let view =
            replaced.map(|response| response["file"]["cells"][0]["source"].as_str().unwrap().to_owned());
        let numbered = || (start..).zip(&lines).map(|(number, line)| format!("{number}\t{line}\n")).collect();
        self.deliver(
            &view
                .as_ref()
                .map_or_else(numbered, |view| format!("<cell id=\"outline\">{view}</cell id=\"outline\">")),
        );
        view
    }

    /// The skeleton, if the Read was replaced.
    pub fn read(&self, path: &str) -> Option<String> {
        self.read_part(path, json!({}), 1, usize::MAX)
    }

    pub fn read_first_page(&self, path: &str, lines: usize) -> Option<String> {
        self.read_part(path, json!({}), 1, lines)
    }

    pub fn read_range(&self, path: &str, offset: usize, limit: usize) -> Option<String> {
        self.read_part(path, json!({"offset": offset, "limit": limit}), offset, limit)
    }

    fn change(&self, tool: &str, input: Value) -> Option<String> {
        let call = json!({"tool_name": tool, "tool_input": input, "tool_use_id": "change"});
        let reply = self.hook("PreToolUse", call.clone())?;
        assert_eq!(reply["permissionDecision"], "deny");
        let reason = reply["permissionDecisionReason"].as_str().unwrap().to_owned();
        self.turn.borrow_mut().push(call);
        self.deliver(&format!("PreToolUse:{tool} hook error: {reason}"));
        Some(reason)
    }

    /// The reason, if it is denied. Otherwise the Edit is made.
    pub fn edit(&self, path: &str, old: &str, new: &str) -> Option<String> {
        let input = json!({"file_path": self.project.join(path), "old_string": old, "new_string": new});
        self.change("Edit", input.clone()).or_else(|| {
            self.write(path, self.text(path).replace(old, new));
            self.result("Edit", input, json!({}));
            None
        })
    }

    /// The reason, if a Write would be denied. The file is left as it is.
    pub fn write_denial(&self, path: &str, content: &str) -> Option<String> {
        self.change("Write", json!({"file_path": self.project.join(path), "content": content}))
    }
}
