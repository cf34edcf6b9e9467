package dev.weir.input.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Units;
import dev.weir.input.InputException;
import dev.weir.input.TextFile;
import dev.weir.input.format.JsonEntries;
import dev.weir.input.format.YamlEntries;
import dev.weir.input.source.FileSource;
import dev.weir.page.site.Placeholders;
import dev.weir.page.site.Site;
import dev.weir.page.site.Sites;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The file of {@code --sites} with the secret files that it names, and the settings that they gave
 * when they were last sound.
 */
public final class SitesFile implements Supplier<Sites> {
  private static final Logger LOG = LoggerFactory.getLogger(SitesFile.class);
  private static final int LARGEST_FILE = 4 << 20;
  private static final int LARGEST_SECRET = 64 << 10;

  /** To YAML, such a key without quotes would be an alias. */
  private static final Pattern BARE_WILDCARD =
      Pattern.compile("(?m)^( *)(\\*(?:\\.[^\\s:\"]+)?) *:");

  private final Path file;
  private final Site options;
  private final Map<String, String> environment;
  private volatile Sites sites;
  private volatile boolean sound = true;

  /** Each file that the last reading asked for, with its text or the reason why it had none. */
  private Map<Path, Text> seen = new HashMap<>();

  private Map<Path, Text> pending = Map.of();

  private record Text(String content, boolean failed) {}

  /** Reads and checks all of it. Throws an {@link InputException} that holds no secret. */
  public SitesFile(Path file, Site options, Map<String, String> environment) {
    this.file = file;
    this.options = options;
    this.environment = environment;
    sites = parse();
  }

  /** For any thread. */
  @Override
  public Sites get() {
    return sites;
  }

  /** False while the files hold a change that could not be taken up. For any thread. */
  public boolean isSound() {
    return sound;
  }

  /**
   * Takes up a change once two calls in a row have seen it, so that a file is not read while it is
   * written.
   */
  public void refresh() {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      return;
    } // A pipe can be read only once.
    Map<Path, Text> now = new HashMap<>();
    seen.keySet().forEach(path -> now.put(path, read(path)));
    boolean settled = now.equals(pending);
    pending = now;
    if (!settled || now.equals(seen)) {
      return;
    }
    seen = new HashMap<>();
    try {
      sites = parse();
      sound = true;
      LOG.info("{}: the changed settings are in use", file);
    } catch (RuntimeException e) {
      sound = false;
      LOG.warn("The old settings stay in use, because of {}", e.getMessage());
    }
  }

  private Sites parse() {
    String name = file.toString();
    try {
      String text = text(file);
      if (text.isBlank()) {
        throw new InputException(
            name + ": the file is empty; write {} if no site has settings of its own");
      }
      JsonNode source =
          FileSource.extension(name).equals("json")
              ? json(text, name)
              : new YamlEntries(
                      new BufferedReader(
                          new StringReader(BARE_WILDCARD.matcher(text).replaceAll("$1\"$2\":"))),
                      name)
                  .whole();
      return Sites.parse(
          source == null || source.isNull() ? Json.object() : source,
          options,
          new Placeholders(environment, path -> text(file.resolveSibling(path))));
    } catch (Fault fault) {
      throw new InputException(name + ": " + fault.getMessage());
    } catch (IllegalArgumentException unreadable) {
      throw new InputException(String.valueOf(unreadable.getMessage()));
    } catch (IOException e) {
      throw InputException.of(name, e);
    }
  }

  /**
   * The parser's message quotes a word that it does not know, which may be a password without its
   * quotes.
   */
  private static @Nullable JsonNode json(String text, String name) throws IOException {
    try {
      return JsonEntries.whole(new StringReader(text), name);
    } catch (InputException e) {
      throw new InputException(
          String.valueOf(e.getMessage())
              .replaceFirst(" token '.*", " word; put text in double quotes"));
    }
  }

  private String text(Path path) {
    Text text =
        seen.computeIfAbsent(
            path, absent -> pending.containsKey(path) ? pending.get(path) : read(path));
    if (text.failed()) {
      throw new IllegalArgumentException(text.content());
    }
    return text.content();
  }

  private Text read(Path path) {
    int most = path.equals(file) ? LARGEST_FILE : LARGEST_SECRET;
    try (InputStream in = Files.newInputStream(path)) {
      byte[] bytes = in.readNBytes(most + 1);
      if (bytes.length > most) {
        return new Text(
            path + ": the file is larger than the limit of " + Units.showSize(most), true);
      }
      StringWriter text = new StringWriter();
      new TextFile(new ByteArrayInputStream(bytes), path.toString()).transferTo(text);
      return new Text(text.toString(), false);
    } catch (IOException e) {
      return new Text(String.valueOf(InputException.of(path.toString(), e).getMessage()), true);
    } catch (InputException notText) {
      return new Text(String.valueOf(notText.getMessage()), true);
    }
  }
}
