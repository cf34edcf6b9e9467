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
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads queries from YAML or JSON files. Every method throws {@link InputException}. */
public final class RecipeFile {
  static final Set<String> EXTENSIONS = Set.of("yaml", "yml", "json");

  private RecipeFile() {}

  /** Throws an {@link InputException} that names the file, if it holds no valid query. */
  public static Query compile(Path file) {
    return load(file).query();
  }

  /** The recipe in a file. Those that its output joins lie in the same folder. */
  public static Recipe load(Path file) {
    return load(file, read(file));
  }

  /** The same for a file that has been read already. */
  public static Recipe load(Path file, JsonNode source) {
    Path folder = file.toAbsolutePath().resolveSibling(".");
    return compile(
        file,
        source,
        other -> {
          List<Path> files = list(folder).get(other);
          return files == null ? null : read(only(files));
        });
  }

  static Recipe compile(Path file, JsonNode source, Function<String, @Nullable JsonNode> others) {
    try {
      return Recipe.compile(name(file), source, others);
    } catch (Fault fault) {
      throw new InputException(file + ": " + fault.getMessage());
    }
  }

  public static JsonNode read(Path file) {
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
  static Map<String, List<Path>> list(Path dir) {
    if (!Files.isDirectory(dir)) {
      throw new InputException(dir + ": no such folder; name the folder that holds the recipes");
    }
    try (Stream<Path> files = Files.list(dir)) {
      return files
          .filter(RecipeFile::isRecipe)
          .sorted()
          .collect(Collectors.groupingBy(RecipeFile::name, TreeMap::new, Collectors.toList()));
    } catch (IOException e) {
      throw InputException.of(dir.toString(), e);
    } catch (UncheckedIOException e) {
      throw InputException.of(dir.toString(), Objects.requireNonNull(e.getCause()));
    }
  }

  /** The file of the recipe with this name in a folder, or null. */
  public static @Nullable Path find(Path dir, String name) {
    List<Path> files = list(dir).get(name);
    return files == null ? null : only(files);
  }

  /** The one file of a recipe's name. */
  static Path only(List<Path> files) {
    if (files.size() > 1) {
      throw new InputException(
          "%s: another file is also the recipe \"%s\"; rename one"
              .formatted(files.get(1), name(files.get(1))));
    }
    return files.get(0);
  }

  private static boolean isRecipe(Path file) {
    String name = String.valueOf(file.getFileName());
    return !name.startsWith(".")
        && EXTENSIONS.contains(FileSource.extension(name))
        && !Files.isDirectory(file);
  }

  private static String name(Path file) {
    return String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", "");
  }
}
