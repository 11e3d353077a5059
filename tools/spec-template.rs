fn main() -> std::process::ExitCode {
    spec_template::main()
}
