package dev.weir.app.editor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.input.settings.RecipeFile;
import dev.weir.learn.text.RecipeEditor;
import dev.weir.learn.text.RecipeWriter;
import dev.weir.learn.text.Syntax;
import dev.weir.recipe.Recipe;
import java.io.ByteArrayInputStream;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The YAML in the editor, with what Weir reads in it.
 *
 * @param json missing if the text is blank or cannot be read
 * @param mistake null if the recipe is valid, or blank
 * @param folder has the recipes that its output may join
 */
record RecipeDraft(String text, JsonNode json, @Nullable Mistake mistake, RecipeFiles folder) {
  private static final String NAME = "recipe";
  private static final Pattern AT_LINE = Pattern.compile("(?s)" + NAME + "(?::(\\d+))?: (.*)");

  /** Its line counts from 1. */
  record Mistake(int line, String message) {
    ObjectNode toJson() {
      return Json.object().put("line", line).put("message", message);
    }
  }

  static RecipeDraft of(String text, RecipeFiles folder) {
    if (text.isBlank()) {
      return new RecipeDraft(text, MissingNode.getInstance(), null, folder);
    }
    JsonNode json;
    try {
      json = read(text);
    } catch (InputException e) {
      Matcher place = AT_LINE.matcher(String.valueOf(e.getMessage()));
      Mistake mistake =
          place.matches()
              ? new Mistake(
                  Integer.parseInt(Objects.requireNonNullElse(place.group(1), "1")), place.group(2))
              : new Mistake(1, String.valueOf(e.getMessage()));
      return new RecipeDraft(text, MissingNode.getInstance(), mistake, folder);
    }
    RecipeDraft draft = new RecipeDraft(text, json, null, folder);
    try {
      draft.query();
      return draft;
    } catch (Fault fault) {
      return new RecipeDraft(text, json, draft.at(fault.getMessage()), folder);
    }
  }

  private static JsonNode read(String text) {
    return RecipeFile.read(new ByteArrayInputStream(text.getBytes(UTF_8)), NAME);
  }

  /** For a message that starts with a place in the recipe. */
  Mistake at(String message) {
    return new Mistake(RecipeEditor.lineOf(text, Syntax.YAML, message), message);
  }

  /** What an event takes as its {@code extract}. */
  JsonNode query() {
    return Json.read(Recipe.compile(NAME, json, folder::find).query().text());
  }

  /** Its comments and layout stay, unless they are just those that Weir would write. */
  RecipeDraft changedTo(JsonNode wanted) {
    if (wanted.equals(json)) {
      return this;
    }
    Optional<String> edited =
        json.isMissingNode() || write(json).equals(text)
            ? Optional.empty()
            : RecipeEditor.edit(
                text, Syntax.YAML, wanted, other -> Optional.of(of(other, folder).json));
    return of(edited.orElseGet(() -> write(wanted)), folder);
  }

  static String write(JsonNode recipe) {
    return RecipeWriter.write(recipe, Map.of(), Syntax.YAML);
  }
}
