//! Compiles the proto with protox, so that no `protoc` is needed.

#[cfg(not(feature = "client"))]
fn main() {
    println!("cargo::rerun-if-changed=build.rs");
}

#[cfg(feature = "client")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    println!("cargo::rerun-if-changed=src/rpc/health.proto");
    let mut compiler = protox::Compiler::new(["proto", "src/rpc"])?;
    compiler.include_source_info(true).include_imports(true).open_file("tempter/v1/judge.proto")?;
    compiler.open_file("health.proto")?;
    let descriptors = std::path::PathBuf::from(std::env::var("OUT_DIR")?).join("descriptors.bin");
    std::fs::write(descriptors, compiler.encode_file_descriptor_set())?;
    tonic_prost_build::configure().compile_fds(compiler.file_descriptor_set())?;
    Ok(())
}
