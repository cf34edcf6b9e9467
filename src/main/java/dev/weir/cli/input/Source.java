package dev.weir.cli.input;

/** One INPUT argument. */
sealed interface Source permits UrlSource, FileSource, CheckedFile {
  Cursor open();
}
