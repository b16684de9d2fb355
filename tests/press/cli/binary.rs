//! How the binary is linked.

/// Its parsers are C, and read files that anyone may have written.
#[cfg(target_os = "linux")]
#[test]
fn the_binary_is_placed_at_random() {
    const SHARED_OBJECT: u8 = 3;
    assert_eq!(std::fs::read(crate::sandbox::PRESS).unwrap()[16], SHARED_OBJECT);
}
