fn main() -> std::process::ExitCode {
    wf_state::main()
}
