package dev.weir.cli.input;

/** One INPUT argument. */
sealed interface InputSource permits UrlSource, FileSource, CheckedFile {
  EntryReader open();
}
