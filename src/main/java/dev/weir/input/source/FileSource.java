package dev.weir.input.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.document.table.CsvRecords;
import dev.weir.document.text.PastedText;
import dev.weir.input.Entry;
import dev.weir.input.EntryReader;
import dev.weir.input.InputException;
import dev.weir.input.TextFile;
import dev.weir.input.UrlTemplate;
import dev.weir.input.format.EntryParser;
import dev.weir.input.format.JsonEntries;
import dev.weir.input.format.LineEntries;
import dev.weir.input.format.TableEntries;
import dev.weir.input.format.TableHeader;
import dev.weir.input.format.YamlEntries;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file, a pipe, or standard input (no path). Its extension names its format, else its start.
 *
 * @param isFile false for what can be read only once
 */
public record FileSource(
    String name, @Nullable Path path, boolean isFile, InputStream stdin, TableHeader.Wanted wanted)
    implements InputSource {
  private static final Pattern YAML = Pattern.compile("---|- +\\S|(id|url|extract|recipe): ");
  private static final Pattern EXTENSION = Pattern.compile("\\.([^./\\\\]+)$");
  private static final Pattern PAGE_NAME =
      Pattern.compile("(?i)\\.(x?html?|xml|rss|atom|pdf|zip)(\\.gz)?$");
  private static final Pattern MARKUP = Pattern.compile("\uFEFF?\\s*<([!?]|[\\w-]+[\\s>])");
  private static final Set<String> TABLES = Set.of("csv", "tsv", "tab");
  private static final Set<String> EVENTS = Set.of("json", "jsonl", "ndjson", "yaml", "yml");
  private static final Set<String> WORKBOOKS = Set.of("xlsx", "xls", "xlsm", "ods", "numbers");

  /** The file with this name, or standard input for {@code -}. */
  public static FileSource of(String argument, InputStream stdin, TableHeader.Wanted wanted) {
    if (argument.equals("-")) {
      return new FileSource("stdin", null, false, stdin, wanted);
    }
    Path path;
    try {
      path = Path.of(argument);
    } catch (InvalidPathException e) {
      throw new InputException(argument + ": not a file name or a URL");
    }
    if (Files.notExists(path)) {
      throw new InputException(argument + ": no such file (a URL starts with https:// or http://)");
    } else if (Files.isDirectory(path)) {
      throw new InputException(argument + ": this is a folder; name the files in it");
    } else if (WORKBOOKS.contains(extension(argument))) {
      throw new InputException(
          argument
              + ": this is a workbook; for a list of URLs, save the sheet as \"CSV UTF-8\". To read its rows, name it as "
              + path.toAbsolutePath().toUri());
    }
    return new FileSource(argument, path, Files.isRegularFile(path), stdin, wanted);
  }

  public static String extension(String name) {
    Matcher extension = EXTENSION.matcher(name);
    return extension.find() ? extension.group(1).toLowerCase(Locale.ROOT) : "";
  }

  /**
   * Whether it is a saved page, feed, PDF or ZIP file to scrape, and not a list of them. No list
   * starts with a tag.
   */
  public boolean isPage() {
    if (!isFile || TABLES.contains(extension(name)) || EVENTS.contains(extension(name))) {
      return false;
    }
    try (InputStream in = bytes()) {
      return PAGE_NAME.matcher(name).find()
          || MARKUP.matcher(new String(in.readNBytes(1024), UTF_8)).lookingAt();
    } catch (IOException e) {
      throw InputException.of(name, e);
    }
  }

  boolean mayBeTable() {
    return !EVENTS.contains(extension(name));
  }

  @Override
  public EntryReader open() {
    return read(bytes());
  }

  InputStream bytes() {
    try {
      // The stream of Files.newInputStream seeks, which a pipe refuses.
      return path == null ? CloseShieldInputStream.wrap(stdin) : new FileInputStream(path.toFile());
    } catch (IOException e) {
      throw InputException.of(name, e);
    }
  }

  /** The reader owns the stream. */
  EntryReader read(InputStream bytes) {
    return new EntryReader() {
      private @Nullable EntryParser items;

      @Override
      public @Nullable Entry next() {
        try {
          if (items == null) {
            items = items(new TextFile(bytes, name));
          }
          return items.next();
        } catch (IOException e) {
          throw InputException.of(name, e);
        }
      }

      @Override
      public void close() {
        try {
          bytes.close();
        } catch (IOException e) {
          throw InputException.of(name, e);
        }
      }
    };
  }

  private EntryParser items(TextFile text) throws IOException {
    String extension = extension(name);
    BufferedReader in = new BufferedReader(text);
    if (extension.equals("yaml") || extension.equals("yml")) {
      return new YamlEntries(in, name);
    }
    // For tables too. If a later, long mark came before the first read, the reader would allocate
    // a buffer of that length.
    boolean list = startsAsList(in);
    if (extension.equals("json") || (list && !TABLES.contains(extension))) {
      return new JsonEntries(in, name);
    }
    text.limitLines();
    if (TABLES.contains(extension) || (mayBeTable() && wanted.template() != null)) {
      return new TableEntries(in, name, wanted);
    }
    return byFirstLines(in);
  }

  private static boolean startsAsList(BufferedReader in) throws IOException {
    in.mark(1024);
    int c = in.read();
    for (int i = 1; i < 1000 && Character.isWhitespace(c); i++) {
      c = in.read();
    }
    in.reset();
    return c == '[';
  }

  /** A pipe is judged by its first line alone, so that no line waits for a later one. */
  private EntryParser byFirstLines(BufferedReader in) throws IOException {
    in.mark(2 * TextFile.MAX_LINE + 4);
    String start = "";
    boolean table = false;
    long budget = TextFile.MAX_LINE;
    for (int i = 0; i < TableHeader.MAX_LINES && budget > 0; i++) {
      String line = in.readLine();
      if (line == null) {
        break;
      }
      budget -= line.length() + 2;
      line = PastedText.trim(line);
      if (TextFile.isBlankOrComment(line)) {
        continue;
      }
      start = start.isEmpty() ? line : start;
      table =
          line.startsWith("sep=")
              || TableHeader.delimiter(line, wanted, CsvRecords.DELIMITERS) != null;
      if (table || !isFile() || line.startsWith("{") || UrlTemplate.startsAsUrl(line)) {
        break;
      }
    }
    in.reset();
    TextFile.dropMark(in);
    if (start.startsWith("{")) {
      return start.endsWith("}") ? new LineEntries(in, name) : new JsonEntries(in, name);
    } else if (YAML.matcher(start).lookingAt()) {
      return new YamlEntries(in, name);
    }
    return table || (mayBeTable() && wanted.id() != null)
        ? new TableEntries(in, name, wanted)
        : new LineEntries(in, name);
  }
}
