fn main() -> std::process::ExitCode {
    md_bash_lint::main()
}
