fn main() -> std::process::ExitCode {
    spec_check::main()
}
