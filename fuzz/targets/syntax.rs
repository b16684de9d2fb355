#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| press::properties::any_source_is_outlined(&String::from_utf8_lossy(input)));
