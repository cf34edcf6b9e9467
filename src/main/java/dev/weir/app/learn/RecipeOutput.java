package dev.weir.app.learn;

import dev.weir.input.InputException;
import dev.weir.input.source.FileSource;
import dev.weir.learn.text.Syntax;
import dev.weir.output.database.dialect.SqliteFile;
import dev.weir.output.file.FileSwap;
import dev.weir.output.file.OutputException;
import dev.weir.output.file.OutputFile;
import dev.weir.url.Url;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The file that a recipe is to be written to. */
record RecipeOutput(Path file) {
  /** A file whose name ends in .json holds JSON, as {@link RecipeFile} takes it. */
  static Syntax syntaxOf(Path file) {
    return FileSource.extension(file.toString()).equals("json") ? Syntax.JSON : Syntax.YAML;
  }

  /** Refuses, before any page is loaded, a file that cannot be written or that is an input. */
  void check(Stream<Path> inputs) {
    InputException.require(!Files.isDirectory(file), "--output " + file + " is a folder");
    InputException.require(
        Files.isDirectory(folder()), "--output " + file + ": its folder does not exist");
    InputException.require(
        !OutputFile.isFile(file) || !SqliteFile.isDatabase(file),
        "--output " + file + " is a SQLite database; name a file for the recipe");
    InputException.require(
        inputs.noneMatch(this::is),
        "--output " + file + " would overwrite the input; choose another name");
  }

  /** The file of a page that is a saved one. */
  static Stream<Path> savedAt(String url) {
    return Stream.ofNullable(Url.parse(url)).filter(Url::isFile).map(Url::file);
  }

  boolean hasContent() {
    return Files.isRegularFile(file) && file.toFile().length() > 0;
  }

  boolean is(Path other) {
    try {
      return Files.exists(file) && Files.isSameFile(file, other);
    } catch (IOException missing) {
      return false;
    }
  }

  /** A crash or a full disk leaves the file as it was. */
  void write(byte[] bytes) {
    if (OutputFile.isFile(file)) {
      FileSwap.replaceWhole(file, folder(), draft -> Files.write(draft, bytes));
      return;
    }
    try (OutputStream device = new FileOutputStream(file.toFile(), true)) {
      device.write(bytes);
    } catch (IOException e) {
      throw new OutputException(file.toString(), e);
    }
  }

  private Path folder() {
    return file.toAbsolutePath().resolveSibling(".");
  }
}
