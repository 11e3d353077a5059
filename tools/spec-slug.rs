fn main() -> std::process::ExitCode {
    spec_slug::main()
}
