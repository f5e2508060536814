fn main() {
    // Other crates' build scripts find this crate's source in `DEP_PHASEBOOK_NATIVE_SRC`.
    let package = std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets it");
    println!("cargo::metadata=src={package}/src");
    println!("cargo::rerun-if-changed=build.rs");
}
