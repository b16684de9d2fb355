//! Catches the errors and panics of work that must not fail, so that they can be logged.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

/// Every panic since [`catch`] began, including those that the work itself recovered from.
static PANICS: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub struct Caught<T> {
    /// `None` if the work failed or panicked.
    pub value: Option<T>,
    /// A description of each thing that went wrong.
    pub faults: Vec<String>,
}

pub fn catch<T>(work: impl FnOnce() -> Result<T>) -> Caught<T> {
    panic::set_hook(Box::new(record_panic));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    drop(panic::take_hook());

    let mut faults = std::mem::take(&mut *panics());
    let value = match result {
        Ok(Ok(value)) => Some(value),
        Ok(Err(error)) => {
            faults.push(format!("{error:#}"));
            None
        }
        Err(_) => None,
    };
    Caught { value, faults }
}

/// Records only where the panic happened, as its message may quote a tool's result.
fn record_panic(panic: &PanicHookInfo) {
    let location = panic.location().map(ToString::to_string).unwrap_or_default();
    let fault = format!("panic at {location}");
    let _ = writeln!(io::stderr(), "press: {fault}");
    panics().push(fault);
}

fn panics() -> MutexGuard<'static, Vec<String>> {
    PANICS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One test, as the panic hook belongs to the whole process.
    #[test]
    fn a_panic_is_a_fault_even_where_it_is_survived() {
        let survived = catch(|| Ok(panic::catch_unwind(|| panic!("inner")).is_err()));
        assert_eq!(survived.value, Some(true));
        assert!(survived.faults[0].starts_with("panic at src/workspace/faults.rs:"), "{:?}", survived.faults);

        let fatal = catch(|| -> Result<()> { panic!("quotes a result") });
        assert_eq!(fatal.value, None);
        assert_eq!(fatal.faults.len(), 1);
        assert!(!fatal.faults[0].contains("quotes"), "{:?}", fatal.faults);
    }
}
