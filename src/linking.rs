//! Keeps two shared libraries out of the program on Linux. Loading them would take a tenth of a call of the hook.
//!
//! The linker leaves out a library whose symbols are all defined elsewhere. A test checks that it did.

// The unwinder, which would otherwise come from `libgcc_s`. This copy comes with the C compiler.
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

/// Defines functions of the system's `libm` by those of the `libm` crate.
macro_rules! from_libm_crate {
    ($($name:ident($($argument:ident),+): $float:ty;)+) => {$(
        // SAFETY: it has the signature and the meaning of C's function, but leaves `errno` alone, which Rust never reads.
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $float),+) -> $float {
            libm::$name($($argument),+)
        }
    )+};
}

from_libm_crate! {
    log(x): f64;
    log1p(x): f64;
    log2(x): f64;
    pow(x, y): f64;
    logf(x): f32;
    log1pf(x): f32;
    log2f(x): f32;
    powf(x, y): f32;
}
