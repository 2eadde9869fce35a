fn main() -> Result<(), relight::Error> {
    relight::project::build_script("relight.toml")
}
