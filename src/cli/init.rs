use std::path::Path;

use anyhow::Result;

use super::workspace::Workspace;
use super::{Output, build, warn};
use crate::host::settings::{Choices, Scope, Settings};
use crate::index;

/// Register the hooks, the guide and allow rules with Claude Code, and index the project
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press init\n  press init --skeleton --user")]
pub struct Init {
    /// Also show large source files as skeletons
    #[arg(long)]
    skeleton: bool,
    /// Do not tell the agent about the index, nor allow the commands that read it
    #[arg(long)]
    no_guide: bool,
    #[command(flatten)]
    file: SettingsFile,
}

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct SettingsFile {
    /// Use the project's shared .claude/settings.json
    #[arg(long)]
    project: bool,
    /// Use ~/.claude/settings.json, which holds for every project
    #[arg(long)]
    user: bool,
}

impl SettingsFile {
    pub fn scope(&self) -> Option<Scope> {
        self.project.then_some(Scope::Project).or(self.user.then_some(Scope::User))
    }
}

/// The settings files that can be read. `press doctor` reports the others.
fn opened(scopes: &[Scope], root: &Path) -> impl Iterator<Item = Settings> {
    scopes.iter().filter_map(|scope| Settings::open(scope.path(root).ok()?).ok())
}

impl Init {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let (workspace, scope) = (Workspace::here()?, self.file.scope().unwrap_or(Scope::Local));
        let root = &workspace.project.root;
        let is_project = index::check_root(root);
        let path = scope.path(root)?;
        let settings = Settings::open(path.clone())?;
        // `--user` may be run from anywhere, and should not index wherever that is.
        if scope != Scope::User || (is_project.is_ok() && root.join(".git").exists()) {
            is_project?;
            build::build(&workspace, false, out)?;
        }
        let program = match which::which("press") {
            Ok(_) => "press".to_owned(),
            Err(_) => {
                warn(
                    "press is not on PATH, so the hooks use its full path. Add it to PATH, or the agent cannot run `press show`",
                );
                std::env::current_exe()?.to_string_lossy().into_owned()
            }
        };
        // Only the files that hold wherever this one does can say that the plugin is on.
        let wider: Vec<Scope> = Scope::ALL.into_iter().skip_while(|it| *it != scope).collect();
        let has_plugin = opened(&wider, root).find_map(|file| file.plugin()).unwrap_or(false);
        if has_plugin {
            writeln!(
                out,
                "The plugin registers the hooks, so only the variables and allow rules are added."
            )?;
        }
        let program = Some(program.as_str()).filter(|_| !has_plugin);
        match settings.install(
            &workspace.store,
            &Choices { program, skeletons: self.skeleton, guide: !self.no_guide },
        )? {
            true => writeln!(
                out,
                "Registered press in {}. It works from the next Claude Code session.",
                path.display()
            )?,
            false => writeln!(out, "press is already registered in {}.", path.display())?,
        }
        let guide = opened(Scope::ALL.as_slice(), root).find_map(|file| Some((file.guide()?, file.path)));
        if let Some((value, file)) = guide.filter(|(value, _)| (value == "1") == self.no_guide) {
            warn(format_args!(
                "{} sets PRESS_GUIDE={value}, and that is what holds. Change it there",
                file.display()
            ));
        }
        Ok(())
    }
}
