fn main() {
    // These folders are embedded whole, so a new file in one must trigger a rebuild.
    println!("cargo::rerun-if-changed=grammars");
    println!("cargo::rerun-if-changed=queries");
}
