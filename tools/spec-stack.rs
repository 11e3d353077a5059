fn main() -> std::process::ExitCode {
    spec_stack::main()
}
