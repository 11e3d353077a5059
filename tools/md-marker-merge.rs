fn main() -> std::process::ExitCode {
    md_marker_merge::main()
}
