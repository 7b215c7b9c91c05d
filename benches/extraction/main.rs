mod corpus;
mod inputs;
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
fn main() -> Result<()> {
    let folder =
        std::env::home_dir().unwrap_or_default().join(".cache/faildna/models/all-MiniLM-L6-v2");
    let model = faildna::embed::local::LocalModel::load(
        &folder.join("model_quantized.onnx"),
        &folder.join("vocab.txt"),
        true,
    )?;
    let list = std::env::args().nth(2).unwrap_or_default();
    inputs::write(std::path::Path::new(&list), &model)
}
