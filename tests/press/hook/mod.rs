pub mod command_chains;
mod fail_open;
mod guard;
mod guide;
mod previews;
mod printed_files;
