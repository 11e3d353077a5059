fn main() -> std::process::ExitCode {
    spec_setup::main()
}
