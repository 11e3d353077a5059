fn main() -> std::process::ExitCode {
    spec_tasks::main()
}
