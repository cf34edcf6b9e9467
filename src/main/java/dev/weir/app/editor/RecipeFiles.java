package dev.weir.app.editor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.input.InputException;
import dev.weir.input.TextFile;
import dev.weir.input.settings.RecipeFile;
import dev.weir.input.source.FileSource;
import dev.weir.learn.text.RecipeWriter;
import dev.weir.learn.text.Syntax;
import dev.weir.output.file.FileSwap;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The service's folder of recipes, as the editor reads and writes it. For any thread.
 *
 * @param folder null if this server does not have it
 */
public record RecipeFiles(@Nullable Path folder) {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.-]{0,99}");
  private static final Object WRITING = new Object();

  public boolean isWritable() {
    return folder != null && Files.isWritable(folder);
  }

  /** The recipe as YAML, or null if there is none of this name. */
  public @Nullable String read(String name) {
    Path file = folder == null ? null : RecipeFile.find(folder, name);
    if (file == null) {
      return null;
    } else if (isJson(file)) {
      return RecipeDraft.write(RecipeFile.read(file));
    }
    try (InputStream bytes = Files.newInputStream(file)) {
      return IOUtils.toString(new TextFile(bytes, name));
    } catch (IOException e) {
      throw InputException.of(name, e);
    }
  }

  @Nullable JsonNode find(String name) {
    Path file = folder == null ? null : RecipeFile.find(folder, name);
    return file == null ? null : RecipeFile.read(file);
  }

  /** Refuses a recipe that the service would refuse. Returns false if the name is taken. */
  public boolean save(String name, String yaml, boolean replace) {
    if (folder == null || !isWritable()) {
      throw Fault.invalid(
          "", "this server has no " + Flag.RECIPES + " folder that it can write to");
    } else if (!NAME.matcher(name).matches()) {
      throw Fault.invalid("name", "has up to 100 letters, digits, dots, hyphens and underscores");
    }
    JsonNode json = RecipeFile.read(new ByteArrayInputStream(yaml.getBytes(UTF_8)), "the recipe");
    synchronized (WRITING) {
      Path old = RecipeFile.find(folder, name);
      Path file = Objects.requireNonNullElse(old, folder.resolve(name + ".yaml"));
      RecipeFile.load(file, json);
      if (old != null && !replace) {
        return false;
      }
      String text = isJson(file) ? RecipeWriter.write(json, Map.of(), Syntax.JSON) : yaml;
      FileSwap.replaceWhole(file, folder, draft -> Files.writeString(draft, text));
      return true;
    }
  }

  private static boolean isJson(Path file) {
    return FileSource.extension(file.toString()).equals("json");
  }
}
