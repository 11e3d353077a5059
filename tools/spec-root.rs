fn main() -> std::process::ExitCode {
    spec_root::main()
}
