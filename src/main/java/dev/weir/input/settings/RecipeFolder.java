package dev.weir.input.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.util.ByteBufferBackedInputStream;
import dev.weir.event.Units;
import dev.weir.input.InputException;
import dev.weir.recipe.Recipe;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The folder of {@code --recipes}, and what its files held when they were last at rest. */
public final class RecipeFolder {
  private static final int LARGEST_FILE = 4 << 20;

  private final Path folder;

  /** What the last look saw, and what two looks in a row have seen. */
  private Map<String, Content> seen;

  private Map<String, Content> settled;
  private Map<String, State> states;

  /** What a recipe's file holds. */
  public sealed interface State {
    /** The recipe, or an {@link InputException} that says why there is none. */
    default Recipe require() {
      if (this instanceof Sound sound) {
        return sound.recipe();
      }
      throw new InputException(
          this instanceof Broken broken ? broken.message() : "the file is still being written");
    }
  }

  public record Sound(Recipe recipe) implements State {}

  /** The message names the file and may quote it, so it is only for the operator. */
  public record Broken(String message) implements State {}

  /** A new file, which may still be being written. */
  public record Arriving() implements State {}

  /** A file's bytes, or why it has none. */
  private record Content(Path file, ByteBuffer bytes, @Nullable String fault) {
    JsonNode source() {
      if (fault != null) {
        throw new InputException(fault);
      }
      return RecipeFile.read(new ByteBufferBackedInputStream(bytes.duplicate()), file.toString());
    }
  }

  /** Reads all of it, or throws an {@link InputException} if the folder cannot be listed. */
  public RecipeFolder(Path folder) {
    this.folder = folder;
    seen = look();
    settled = seen;
    states = compile(settled);
  }

  /** Each recipe's state by its name, without the files that are still arriving. */
  public Map<String, State> states() {
    return Collections.unmodifiableMap(states);
  }

  /**
   * Looks at the files, and gives each recipe's state by its name. A change counts once two calls
   * in a row have seen it, so that a file is not read while it is written. For one thread.
   *
   * @throws InputException if the folder cannot be listed
   */
  public Map<String, State> refresh() {
    Map<String, Content> now = look();
    Map<String, Content> next = new HashMap<>(settled);
    next.keySet().removeIf(name -> !now.containsKey(name) && !seen.containsKey(name));
    now.forEach(
        (name, content) -> {
          if (content.equals(seen.get(name))) {
            next.put(name, content);
          }
        });
    seen = now;
    if (!next.equals(settled)) {
      settled = next;
      states = compile(next);
    }
    Map<String, State> all = new TreeMap<>(states);
    now.keySet().forEach(name -> all.putIfAbsent(name, new Arriving()));
    return all;
  }

  /** Whether there is a file for this name now. It is quick where there is none. For any thread. */
  public boolean hasFile(String name) {
    try {
      // Only the listing knows the name's case, and that it leads to no other folder.
      return name.chars().noneMatch(c -> c == '/' || c == '\\')
          && RecipeFile.EXTENSIONS.stream()
              .anyMatch(end -> Files.exists(folder.resolve(name + "." + end)))
          && RecipeFile.list(folder).containsKey(name);
    } catch (InvalidPathException | InputException e) {
      return false;
    }
  }

  private Map<String, Content> look() {
    Map<String, Content> contents = new HashMap<>();
    RecipeFile.list(folder).forEach((name, files) -> contents.put(name, read(files)));
    return contents;
  }

  private static Content read(List<Path> files) {
    Path file = files.get(0);
    String fault;
    try {
      BasicFileAttributes kind =
          Files.readAttributes(RecipeFile.only(files), BasicFileAttributes.class);
      InputException.require(
          kind.isRegularFile() && kind.size() <= LARGEST_FILE,
          file + ": a recipe is an ordinary file of up to " + Units.showSize(LARGEST_FILE));
      return new Content(file, ByteBuffer.wrap(Files.readAllBytes(file)), null);
    } catch (IOException e) {
      fault = InputException.of(file.toString(), e).getMessage();
    } catch (InputException e) {
      fault = e.getMessage();
    }
    return new Content(file, ByteBuffer.allocate(0), fault);
  }

  private static Map<String, State> compile(Map<String, Content> contents) {
    Function<String, @Nullable JsonNode> others =
        name -> contents.containsKey(name) ? contents.get(name).source() : null;
    Map<String, State> states = new TreeMap<>();
    contents.forEach(
        (name, content) -> {
          try {
            states.put(
                name, new Sound(RecipeFile.compile(content.file(), content.source(), others)));
          } catch (InputException e) {
            states.put(name, new Broken(String.valueOf(e.getMessage())));
          }
        });
    return states;
  }
}
