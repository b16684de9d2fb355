#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| press::properties::any_command_line_is_read(&String::from_utf8_lossy(input)));
