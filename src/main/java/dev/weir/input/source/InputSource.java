package dev.weir.input.source;

import dev.weir.input.EntryReader;

/** One INPUT argument. */
sealed interface InputSource permits UrlSource, FileSource, CheckedFile {
  EntryReader open();
}
