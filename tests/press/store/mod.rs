mod secrets;
mod stash;
