//! Decides what sort of thing a program prints, from its name and its arguments.

use std::collections::BTreeMap;

use super::known::PROGRAMS;
use super::{Program, Role};
use crate::util::text::file_name;

impl Program {
    pub(super) fn find_role(&self) -> Role {
        if self.is("press show") || self.is("press last") {
            return Role::Recall;
        }
        if self.name == "press" && !self.is("press build") {
            return Role::Own;
        }
        if self.has_flag_in(&PROGRAMS.in_place) || (self.is_any(&PROGRAMS.quiet) && !self.is_script) {
            return Role::Quiet;
        }
        if self.is_any(&PROGRAMS.printers) || self.has_flag_in(&PROGRAMS.print_with) || self.prints_remotely()
        {
            return Role::Printer;
        }
        if let Some(role) = self.search_role() {
            return role;
        }
        if self.is_any(&PROGRAMS.listings) {
            return Role::Listing;
        }
        if self.enters_machine_to_print() { Role::Printer } else { Role::Other }
    }

    /// `table` has some flags for each of several programs.
    fn has_flag_in(&self, table: &BTreeMap<String, Vec<String>>) -> bool {
        table.get(&self.name).is_some_and(|flags| self.has_flag(flags))
    }

    /// Its arguments' words, including those of a quoted command.
    fn inner_words(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().flat_map(|argument| argument.split_whitespace())
    }

    /// As in `ssh server 'cat a.json'`.
    fn prints_remotely(&self) -> bool {
        self.is_any(&PROGRAMS.remotes)
            && self.inner_words().any(|word| PROGRAMS.printers.iter().any(|it| it == word))
    }

    /// As in `vagrant ssh -c 'cat a.json'`, whatever the program.
    fn enters_machine_to_print(&self) -> bool {
        let mut inner =
            self.inner_words().skip_while(|word| !PROGRAMS.remote_words.iter().any(|it| it == word));
        inner.any(|word| PROGRAMS.remote_printers.iter().any(|it| it == file_name(word)))
    }
}
