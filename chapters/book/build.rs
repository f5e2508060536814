fn main() {
    // `include_dir!` does not notice a new page.
    println!("cargo::rerun-if-changed=SUMMARY.md");
}
