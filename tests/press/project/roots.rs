//! Which folder is the project.

use crate::sandbox::Sandbox;

#[test]
fn a_home_folder_and_the_root_are_refused() {
    let sandbox = Sandbox::new();
    for folder in [sandbox.home.to_str().unwrap(), "/"] {
        assert!(sandbox.error(&["build", folder]).contains("home folder"));
    }
}

#[test]
fn a_repository_of_dotfiles_is_not_the_project() {
    let mut sandbox = Sandbox::with(&[("../home/.git/HEAD", ""), ("../home/app/a.py", "def f(): ...\n")]);
    sandbox.project = sandbox.home.join("app");
    assert_eq!(sandbox.symbols(), "1 function f");
}

#[test]
fn an_empty_git_folder_inside_a_repository_starts_no_project() {
    let sandbox = Sandbox::committed(&[("web/a.py", "x = 1\n"), ("b.py", "y = 1\n")]);
    assert!(sandbox.shell("cd web; mkdir .git; press source y").stdout.starts_with(b"b.py:1-1 y"));
}
