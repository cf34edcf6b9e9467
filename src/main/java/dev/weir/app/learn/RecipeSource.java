package dev.weir.app.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.input.settings.RecipeFile;
import dev.weir.learn.text.RecipeEditor;
import dev.weir.learn.text.Syntax;
import dev.weir.recipe.Recipe;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A user's recipe, with its file's own text.
 *
 * @param marked the file begins with a byte order mark, which the text lacks
 */
record RecipeSource(
    Path file, Recipe recipe, JsonNode json, String text, Charset charset, boolean marked) {
  private static final String MARK = "\uFEFF";

  /** Throws an {@link InputException} if the file holds no valid recipe. */
  static RecipeSource read(Path file) {
    byte[] bytes;
    try (InputStream in = new FileInputStream(file.toFile())) {
      bytes = in.readAllBytes();
    } catch (IOException e) {
      throw InputException.of(file.toString(), e);
    }
    JsonNode json = RecipeFile.read(new ByteArrayInputStream(bytes), file.toString());
    Optional<Charset> marked =
        Stream.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)
            .filter(charset -> new String(bytes, charset).startsWith(MARK))
            .findFirst();
    Charset charset = marked.orElse(StandardCharsets.UTF_8);
    String text = new String(bytes, charset).substring(marked.isPresent() ? 1 : 0);
    return new RecipeSource(
        file, RecipeFile.load(file, json), json, text, charset, marked.isPresent());
  }

  Syntax syntax() {
    return RecipeOutput.syntaxOf(file);
  }

  /** Its query alone, without the output that only a file can have. */
  JsonNode query() {
    return Json.read(recipe.query().text());
  }

  /** The text, edited to say {@code wanted}; empty if that cannot be done. */
  Optional<String> editedTo(JsonNode wanted) {
    return RecipeEditor.edit(text, syntax(), wanted, this::readBack);
  }

  private Optional<JsonNode> readBack(String edited) {
    try {
      return Optional.of(
          RecipeFile.read(new ByteArrayInputStream(encode(edited)), file.toString()));
    } catch (InputException refused) {
      return Optional.empty();
    }
  }

  /** A text in the file's own encoding. */
  byte[] encode(String edited) {
    return (marked ? MARK + edited : edited).getBytes(charset);
  }
}
