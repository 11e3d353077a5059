fn main() -> std::process::ExitCode {
    spec_docs::main()
}
