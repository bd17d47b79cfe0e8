//! The `dictionary` commands.

use std::io::Write;

use super::connection::Connection;
use super::error::Result;
use super::flags::DictionaryCommand;
use super::json::JsonLines;
use super::output::Output;
use super::terminal::{escape_controls, format_count};
use super::verdict::Verdict;
use super::word_list::WordListFile;
use crate::schema::{DeleteDictionaryRequest, ListDictionariesRequest};

pub async fn run(
    command: DictionaryCommand,
    connection: &Connection,
    is_json: bool,
) -> Result<Verdict> {
    let dictionaries = match command {
        DictionaryCommand::List => {
            let listed =
                connection.dictionaries().list_dictionaries(ListDictionariesRequest {}).await;
            listed?.into_inner().dictionaries
        }
        DictionaryCommand::Upload { name, file, encoding, words_layout } => {
            let (file, _) = WordListFile::read(&file, encoding, "--encoding", words_layout)?;
            vec![file.upload(&name, connection).await?]
        }
        DictionaryCommand::Delete { name } => {
            connection.dictionaries().delete_dictionary(DeleteDictionaryRequest { name }).await?;
            Vec::new()
        }
    };
    let mut output = Output::standard();
    for dictionary in &dictionaries {
        let words = format_count(dictionary.word_count, "word");
        match is_json {
            true => JsonLines::new("Dictionary").write(dictionary, &mut output)?,
            false => writeln!(output, "{}  {words}", escape_controls(&dictionary.name))?,
        }
    }
    output.finish()?;
    Ok(Verdict::Success)
}
