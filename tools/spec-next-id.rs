fn main() -> std::process::ExitCode {
    spec_next_id::main()
}
