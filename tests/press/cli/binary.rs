//! How the binary is linked.

/// Its parsers are C, and read files that anyone may have written.
#[cfg(target_os = "linux")]
#[test]
fn the_binary_is_placed_at_random() {
    const SHARED_OBJECT: u8 = 3;
    assert_eq!(std::fs::read(crate::sandbox::PRESS).unwrap()[16], SHARED_OBJECT);
}

/// Each further library would slow every call of the hook. `src/linking.rs` stands in for two.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn the_binary_loads_only_the_c_library() {
    let listing = crate::sandbox::Sandbox::new().set("LD_TRACE_LOADED_OBJECTS", "1").press(&[]);
    let libraries = listing.split_whitespace().filter(|word| word.starts_with("lib"));
    assert_eq!(Vec::from_iter(libraries), ["libc.so.6"]);
}
