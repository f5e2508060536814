fn main() -> std::process::ExitCode {
    phasebook::main(None)
}
