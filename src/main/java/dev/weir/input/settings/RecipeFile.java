package dev.weir.input.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Fault;
import dev.weir.input.InputException;
import dev.weir.input.TextFile;
import dev.weir.input.format.JsonEntries;
import dev.weir.input.format.YamlEntries;
import dev.weir.input.source.FileSource;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.query.Query;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads queries from YAML or JSON files. Every method throws {@link InputException}. */
public final class RecipeFile {
  private static final Set<String> EXTENSIONS = Set.of("yaml", "yml", "json");

  private RecipeFile() {}

  /** Throws an {@link InputException} that names the file, if it holds no valid query. */
  public static Query compile(Path file) {
    return load(file).query();
  }

  /** The recipe in a file. Those that its output joins lie in the same folder. */
  public static Recipe load(Path file) {
    String name = String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", "");
    try {
      return Recipe.compile(
          name, read(file), other -> readAll(file.toAbsolutePath().resolveSibling(".")).get(other));
    } catch (Fault fault) {
      throw new InputException(file + ": " + fault.getMessage());
    }
  }

  /** The queries of a folder, by name. */
  public static Map<String, Query> compileAll(Path folder) {
    Map<String, Query> queries = new TreeMap<>();
    readAll(folder)
        .forEach((name, source) -> queries.put(name, compile(folder + "/" + name, source)));
    return queries;
  }

  private static Query compile(String file, JsonNode source) {
    try {
      return Query.compile(source, "");
    } catch (Fault fault) {
      throw new InputException(file + ": " + fault.getMessage());
    }
  }

  static JsonNode read(Path file) {
    try (InputStream in = new FileInputStream(file.toFile())) {
      return read(in, file.toString());
    } catch (IOException e) {
      throw InputException.of(file.toString(), e);
    }
  }

  /** Reads JSON if the name ends in .json, else YAML. The caller closes the stream. */
  public static JsonNode read(InputStream bytes, String name) {
    try {
      BufferedReader in = new BufferedReader(new TextFile(bytes, name));
      JsonNode query =
          FileSource.extension(name).equals("json")
              ? JsonEntries.whole(in, name)
              : new YamlEntries(in, name).whole();
      if (query == null || query.isNull() || query.isMissingNode()) {
        throw new InputException(
            name + ": the recipe is empty; write a query, such as xpath: //title");
      }
      return query;
    } catch (IOException e) {
      throw InputException.of(name, e);
    }
  }

  /** A folder's .yaml, .yml and .json files, by name without the extension. Skips hidden ones. */
  public static Map<String, JsonNode> readAll(Path dir) {
    if (!Files.isDirectory(dir)) {
      throw new InputException(dir + ": no such folder; name the folder that holds the recipes");
    }
    Map<String, JsonNode> recipes = new TreeMap<>();
    try (Stream<Path> files = Files.list(dir)) {
      for (Path file : files.sorted().toList()) {
        String name = String.valueOf(file.getFileName());
        if (name.startsWith(".")
            || !EXTENSIONS.contains(FileSource.extension(name))
            || Files.isDirectory(file)) {
          continue;
        }
        String recipe = name.substring(0, name.lastIndexOf('.'));
        if (recipes.put(recipe, read(file)) != null) {
          throw new InputException(
              file + ": another file is also the recipe \"" + recipe + "\"; rename one");
        }
      }
    } catch (IOException e) {
      throw InputException.of(dir.toString(), e);
    }
    return recipes;
  }
}
